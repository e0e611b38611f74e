package terminal

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestJSONCannotDriveATerminal(t *testing.T) {
	const hostile = "a\u009b2J\u202e\U000e0001\x1b é"
	var out strings.Builder
	if err := Write(&out, "json", hostile, nil); err != nil {
		t.Fatal(err)
	}
	var decoded string
	if err := json.Unmarshal([]byte(out.String()), &decoded); err != nil || decoded != hostile {
		t.Errorf("%s decodes to %q, %v", out.String(), decoded, err)
	}
	if want := `"a\u009b2J\u202e\udb40\udc01\u001b é"` + "\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}
