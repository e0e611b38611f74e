package status

import (
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation"
)

func TestRelease(t *testing.T) {
	for release, want := range map[string]string{
		validation.OldestRelease: "ok",
		validation.NewestRelease: "ok",
		"1.100":                  "warning 1.100 is newer",
		"1.9":                    "warning 1.9 is older",
		".":                      "unknown",
	} {
		var in inspection
		in.checkRelease(release)
		if got := string(in.Checks[0].State) + " " + in.Checks[0].Detail; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %q, want %q", release, got, want)
		}
	}
}
