package quantity_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/stillpod/stillpod/validation/quantity"
)

func TestUnmarshal(t *testing.T) {
	for raw, want := range map[string]error{
		`"100m"`: nil, `"1Ei"`: nil, `123456789`: nil, `"1e18"`: nil, `1e-18`: nil,
		`"1e19"`: quantity.ErrRange, `" 1e999 "`: quantity.ErrRange, `1e99999999999999999999`: quantity.ErrRange, `1E+999999999`: quantity.ErrRange, `"1e-999999999"`: quantity.ErrRange,
		strings.Repeat("9", 33): quantity.ErrRange,
	} {
		var q resource.Quantity
		if err := quantity.Unmarshal([]byte(raw), &q); !errors.Is(err, want) || (err == nil) == q.IsZero() {
			t.Errorf("%.20s: got %v, want %v", raw, err, want)
		}
	}
}
