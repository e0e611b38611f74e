package podjson

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

func TestAQuantityIsBounded(t *testing.T) {
	for raw, want := range map[string]error{
		`"100m"`: nil, `"1Ei"`: nil, `123456789`: nil, `"1e18"`: nil, `1e-18`: nil,
		`"1e19"`: errRange, `" 1e999 "`: errRange, `1e99999999999999999999`: errRange, `1E+999999999`: errRange, `"1e-999999999"`: errRange,
		strings.Repeat("9", 33): errRange,
	} {
		var q resource.Quantity
		if err := unmarshalQuantity([]byte(raw), &q); !errors.Is(err, want) || (err == nil) == q.IsZero() {
			t.Errorf("%.20s: got %v, want %v", raw, err, want)
		}
	}
}
