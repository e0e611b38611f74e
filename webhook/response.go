package webhook

import (
	"fmt"
	"net/http"
	"strings"
	"unicode"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// The API server has 4096 runes for all the warnings of a request, and once those are spent it
// cuts each to 256. A quarter is left for other sources.
const (
	maxLineRunes    = 256
	maxWarningRunes = 3072
)

// maxCausesBytes keeps an answer no larger than an ordinary review, since a caller can be slow to read it.
const maxCausesBytes = 24 << 10

func denial(profile *policy.Profile, pod string, decision policy.Decision, effect validation.Effect) *metav1.Status {
	status := &metav1.Status{
		Status:  metav1.StatusFailure,
		Code:    http.StatusUnprocessableEntity,
		Reason:  metav1.StatusReasonInvalid,
		Details: &metav1.StatusDetails{Kind: "Pod", Name: oneLine(pod, maxLineRunes)},
	}
	lead, room := "the update breaks Kubernetes' rules for pods: ", maxCausesBytes
	for _, finding := range decision.Findings {
		if finding.Action != policy.Deny {
			continue
		}
		source := "rule " + finding.Rule
		if finding.Guard != "" {
			// Not 422, which kubectl apply --force answers by deleting the pod.
			status.Code, status.Reason = http.StatusForbidden, metav1.StatusReasonForbidden
			lead, source = "stillpod's profile "+profile.Name()+" refuses this change: ", "guard "+finding.Guard
		}
		if room -= len(finding.Field) + len(finding.Reason) + len(finding.Remedy); room < 0 {
			continue // The message counts the rest.
		}
		// For a 422 some kubectl commands print only the causes and others only the message,
		// so each has the whole story.
		status.Details.Causes = append(status.Details.Causes, metav1.StatusCause{
			Type:    metav1.CauseType(finding.Type),
			Field:   finding.Field,
			Message: finding.Reason + "; " + finding.Remedy + " (stillpod " + source + ")",
		})
	}
	status.Message = lead + strings.Join(decision.Describe(policy.Deny, effect), "; ")
	if status.Code == http.StatusForbidden {
		status.Message += " " + profile.Tag(decision, policy.Deny).String()
	} else if profile.Help() != "" {
		status.Message += "; " + profile.Help()
	}
	return status
}

// warnings ends any with the policy's help, which is never cut short.
func warnings(lines []string, help string) []string {
	room := maxWarningRunes - utf8.RuneCountInString(help)
	for i, line := range lines {
		lines[i] = oneLine("stillpod: "+line, min(maxLineRunes, room/len(lines)))
	}
	if len(lines) > 0 && help != "" {
		return append(lines, "stillpod: "+help)
	}
	return lines
}

// oneLine makes s printable and at most limit runes long. The API server silently drops a
// warning that has a control character.
func oneLine(s string, limit int) string {
	if utf8.RuneCountInString(s) > limit {
		s = fmt.Sprintf("%.*s...", limit-len("..."), s)
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return utf8.RuneError
		}
		return r
	}, s)
}
