package webhook

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/policy"
)

// A verdict is what a route says that the API server's CEL has made of an update's guards. It
// stands, so a difference between the Go and the CEL can change only words.
type verdict string

const (
	asJudged  verdict = "validate" // The server judges by itself.
	asDenied  verdict = "enforce"
	asAllowed verdict = "report"
)

// overrule brings a decision into line with the verdict, and reports whether it had to.
func (v verdict) overrule(decision *policy.Decision) bool {
	isDenial := func(f policy.Finding) bool { return f.Guard != "" && f.Action == policy.Deny }
	switch denies := slices.ContainsFunc(decision.Findings, isDenial); {
	case v == asDenied && !denies && !decision.NeedsTheServer:
		decision.Findings = append(decision.Findings, policy.Finding{
			Guard: "unknown", Action: policy.Deny, Type: field.ErrorTypeForbidden, Field: "pod",
			Reason: "the API server found a change to deny that this server does not see",
			Remedy: "if a value is not valid UTF-8, correct it; if the policy has just changed, try again; otherwise ask for kubectl stillpod status to be run",
		})
		counts := map[policy.Kind]int{{Guard: "unknown", Action: policy.Deny}: 1}
		maps.Copy(counts, decision.Counts)
		decision.Counts = counts
	case v == asAllowed && denies:
		for i, finding := range decision.Findings {
			if denied := (policy.Kind{Guard: finding.Guard, Action: policy.Deny}); isDenial(finding) {
				decision.Findings[i].Action = policy.Warn
				decision.Counts[policy.Kind{Guard: finding.Guard, Action: policy.Warn}] += decision.Counts[denied]
				delete(decision.Counts, denied)
			}
		}
	default:
		return false
	}
	return true
}
