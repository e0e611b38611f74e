package bound

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation/podjson"
)

func TestTheManualGivesTheLimits(t *testing.T) {
	page, err := os.ReadFile("../../../docs/performance.md")
	must(t, err)
	manual := strings.Join(strings.Fields(string(page)), " ")
	for _, want := range []string{
		fmt.Sprintf("a body | %d MiB", MaxBody>>20),
		fmt.Sprintf("%d MiB, at %d bytes for each list entry, %d for each field and %d for each byte", podjson.MaxSize>>20, podjson.EntrySize, podjson.MemberSize, podjson.ByteSize),
		fmt.Sprintf("headers | %d MiB", maxHead>>20),
		fmt.Sprintf("message | %d KiB, and %d KiB", maxHello>>10, maxTLSMessage>>10),
		fmt.Sprintf("headers | %g s", headerTimeout.Seconds()),
		fmt.Sprintf("request | %g s", readTimeout.Seconds()),
		fmt.Sprintf("budget of %d MiB. A connection takes %d KiB of it, which includes a body of up to %d KiB", admissionBudget>>20, connectionCost>>10, SmallBody>>10),
		fmt.Sprintf("when %d are open", admissionBudget/connectionCost),
		fmt.Sprintf("waiting for more than %g s", admissionPatience.Seconds()),
		fmt.Sprintf("503 after %g s", heavyTimeout.Seconds()),
		fmt.Sprintf("decodes to more than %d MiB", lightSize>>20),
		fmt.Sprintf("for %d connections", probeBudget/connectionCost),
	} {
		if !strings.Contains(manual, want) {
			t.Errorf("docs/performance.md should say %q", want)
		}
	}
}
