package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/validation/policy"
)

// words reads what stillpod has said in a dry run. The server names each field, and native mode only each guard.
type words cluster.Answer

func nativeMention(guard string) string { return " Guard " + guard + ": " }

func mentions(text string, f policy.Finding) bool {
	source := "rule " + f.Rule
	if f.Guard != "" {
		source = "guard " + f.Guard
	}
	return strings.Contains(text, f.Field+" ("+source+")") || strings.Contains(text, "stillpod's profile") && strings.Contains(text, nativeMention(f.Guard))
}

func (w words) denial() string {
	if w.Refusal == nil || w.Refusal.By != cluster.Stillpod {
		return ""
	}
	return w.Refusal.Message
}

// action is Off for a change that the cluster lets pass in silence.
func (w words) action(f policy.Finding) policy.Action {
	switch {
	case f.Guard == "":
		return policy.Off
	case mentions(w.denial(), f), strings.Contains(w.denial(), "(guard "+f.Guard+")") && slices.Contains(w.Refusal.Fields, f.Field):
		return policy.Deny
	case slices.ContainsFunc(w.Warnings, func(text string) bool { return mentions(text, f) }):
		return policy.Warn
	default:
		return policy.Off
	}
}

// profile is empty unless stillpod has named it.
func (w words) profile() string {
	if match := regexp.MustCompile(`stillpod's profile (\S+)`).FindStringSubmatch(w.denial() + " " + strings.Join(w.Warnings, " ")); match != nil {
		return match[1]
	}
	return ""
}

// warningsBeyond leaves out what the findings and the effect repeat.
func (w words) warningsBeyond(findings []policy.Finding) []string {
	return slices.DeleteFunc(slices.Clone(w.Warnings), func(text string) bool {
		return strings.HasPrefix(text, "stillpod: effect: ") || !strings.Contains(text, nativeMention("frozen")) && slices.ContainsFunc(findings, func(f policy.Finding) bool {
			return mentions(text, f) || text == "stillpod: instead: "+f.Remedy
		})
	})
}
