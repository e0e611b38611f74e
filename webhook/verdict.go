package webhook

import (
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
	var denied []policy.Kind
	for kind := range decision.Counts {
		if kind.Guard != "" && kind.Action == policy.Deny {
			denied = append(denied, kind)
		}
	}
	switch {
	case v == asDenied && denied == nil && !decision.NeedsTheServer:
		denyUnseen(decision)
	case v == asAllowed && denied != nil:
		warnInstead(decision, denied)
	default:
		return false
	}
	return true
}

func denyUnseen(decision *policy.Decision) {
	unseen := policy.Finding{
		Guard: "unknown", Action: policy.Deny, Type: field.ErrorTypeForbidden, Field: "pod",
		Reason: "the API server found a change to deny that this server does not see",
		Remedy: "if a value is not valid UTF-8, correct it; if the policy has just changed, try again; otherwise ask for kubectl stillpod status to be run",
	}
	if decision.Counts == nil {
		decision.Counts = map[policy.Kind]int{}
	}
	decision.Findings = append(decision.Findings, unseen)
	decision.Counts[policy.Kind{Guard: unseen.Guard, Action: policy.Deny}] = 1
}

func warnInstead(decision *policy.Decision, denied []policy.Kind) {
	for _, kind := range denied {
		decision.Counts[policy.Kind{Guard: kind.Guard, Action: policy.Warn}] = decision.Counts[kind]
		delete(decision.Counts, kind)
	}
	for i := range decision.Findings {
		if finding := &decision.Findings[i]; finding.Guard != "" && finding.Action == policy.Deny {
			finding.Action = policy.Warn
		}
	}
}
