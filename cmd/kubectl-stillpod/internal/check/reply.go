package check

import (
	"slices"
	"strings"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/validation/policy"
)

// A stillpodReply is what stillpod has said in a dry run. The server names each field, and native mode only each guard.
type stillpodReply cluster.Answer

// mentions reports whether a message is about a finding.
func mentions(text string, f policy.Finding) bool {
	if !namesFields(text) {
		return slices.Contains(policy.ParseTag(text).Guards, f.Guard)
	} else if f.Guard == "" {
		return strings.Contains(text, f.Field+" (rule "+f.Rule+")")
	}
	return strings.Contains(text, f.Field+" (guard "+f.Guard+")")
}

// namesFields tells the server's words from native mode's.
func namesFields(text string) bool {
	return strings.Contains(text, " (guard ") || strings.Contains(text, " (rule ")
}

// saysMore reports whether native mode names a guard that no finding does, since they are made with no frozen keys.
func saysMore(text string, findings []policy.Finding) bool {
	return !namesFields(text) && slices.ContainsFunc(policy.ParseTag(text).Guards, func(guard string) bool {
		return !slices.ContainsFunc(findings, func(f policy.Finding) bool { return f.Guard == guard })
	})
}

func (r stillpodReply) denial() string {
	if r.Refusal == nil || r.Refusal.By != cluster.Stillpod {
		return ""
	}
	return r.Refusal.Message
}

// action is Off for a change that the cluster lets pass in silence.
func (r stillpodReply) action(f policy.Finding) policy.Action {
	switch {
	case f.Guard == "":
		return policy.Off
	case mentions(r.denial(), f), slices.Contains(policy.ParseTag(r.denial()).Guards, f.Guard) && slices.Contains(r.Refusal.Fields, f.Field):
		return policy.Deny
	case slices.ContainsFunc(r.Warnings, func(text string) bool { return mentions(text, f) }):
		return policy.Warn
	default:
		return policy.Off
	}
}

// tag is empty unless stillpod has named the profile.
func (r stillpodReply) tag() policy.Tag {
	for _, text := range append([]string{r.denial()}, r.Warnings...) {
		if tag := policy.ParseTag(text); tag.Profile != "" {
			return tag
		}
	}
	return policy.Tag{}
}

// warningsBeyond leaves out what the findings and the effect repeat.
func (r stillpodReply) warningsBeyond(findings []policy.Finding) []string {
	return slices.DeleteFunc(slices.Clone(r.Warnings), func(text string) bool {
		return strings.HasPrefix(text, "stillpod: effect: ") || text == "stillpod: "+r.tag().Help || !saysMore(text, findings) && slices.ContainsFunc(findings, func(f policy.Finding) bool {
			return mentions(text, f) || text == "stillpod: instead: "+f.Remedy
		})
	})
}
