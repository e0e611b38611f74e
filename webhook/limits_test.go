package webhook

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/webhook/internal/review"
)

func TestTheManualGivesTheLimits(t *testing.T) {
	page, err := os.ReadFile("../docs/performance.md")
	must(t, err)
	manual := strings.Join(strings.Fields(string(page)), " ")
	for _, want := range []string{
		fmt.Sprintf("a body | %d MiB", maxBody>>20),
		fmt.Sprintf("An estimated %d MiB", review.MaxSize>>20),
		fmt.Sprintf("`uid` | %d KiB", maxUID>>10),
		fmt.Sprintf("headers | %d KiB, and %d lines", maxHeaderBytes>>10, maxHeaderFields),
		fmt.Sprintf("`tracestate` | %d bytes", maxTracestate),
		fmt.Sprintf("message | %d KiB, and %d KiB", maxHello>>10, maxUnyielding>>10),
		fmt.Sprintf("headers | %g s", headerTimeout.Seconds()),
		fmt.Sprintf("request | %g s", readTimeout.Seconds()),
		fmt.Sprintf("denial | %d KiB", maxCausesBytes>>10),
		fmt.Sprintf("budget of %d MiB. A connection takes %d KiB of it, which includes a body of up to %d KiB", admissionBudget>>20, connectionCost>>10, smallBody>>10),
		fmt.Sprintf("when %d are open", admissionBudget/connectionCost),
		fmt.Sprintf("waiting for more than %g s", admissionPatience.Seconds()),
		fmt.Sprintf("503 after %g s", largeTurnTimeout.Seconds()),
		fmt.Sprintf("decodes to more than %d MiB", review.HeavySize>>20),
		fmt.Sprintf("for %d connections", probeBudget/connectionCost),
	} {
		if !strings.Contains(manual, want) {
			t.Errorf("docs/performance.md should say %q", want)
		}
	}
}
