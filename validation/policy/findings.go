package policy

import (
	"iter"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// Finding is a broken rule or a guarded change, with what the profile does about it.
type Finding struct {
	// One of Rule and Guard is set.
	Rule   string `json:"rule,omitempty"`
	Guard  string `json:"guard,omitempty"`
	Action Action `json:"action"`
	Field  string `json:"field"`
	// Match is what an exemption's match is tested against. Unlike the rest, it is unescaped.
	Match  string `json:"match,omitempty"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// Exemption is the reason of the exemption that lifted the guard.
	Exemption string `json:"exemption,omitempty"`
	// Preset names one that is not switched on, names the caller's service account, and would lift the guard.
	Preset string `json:"preset,omitempty"`

	Type field.ErrorType `json:"-"`
}

// GuardFindings yields every guarded change in an update, where a [Decision] keeps only so many.
func (p *Profile) GuardFindings(update validation.Update, user authenticationv1.UserInfo) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		old, new := update.Pods()
		if len(p.guards) == 0 || !p.judges(old) || p.policy.excluded[old.Namespace] || update.Subresource() == validation.Status && caller.IsKubelet(user, old) {
			return
		}
		for i := range p.guards {
			g := &p.guards[i]
			if !slices.Contains(g.On, update.Subresource()) {
				continue
			}
			changes := g.Find(guard.Edit{Old: old, New: new, Frozen: &p.frozen})
			if len(changes) == 0 {
				continue
			}
			judge := p.judge(g, changes, p.policy.newWriter(user, old))
			for _, change := range changes {
				if !yield(judge(change)) {
					return
				}
			}
		}
	}
}

func (p *Profile) judges(old *corev1.Pod) bool {
	return old.Spec.NodeName != "" || p.ChecksUnscheduled()
}

// judge returns what the profile makes of each of one writer's changes under one guard.
func (p *Profile) judge(g *guard.Guard, changes []guard.Change, w writer) func(guard.Change) Finding {
	exemptions, shipped, builtin := p.policy.exemptions, p.policy.shipped, p.policy.builtinFor(w.user)
	exemptionFor, presetFor := w.lifting(exemptions, g, changes), w.lifting(shipped.exemptions, g, changes)
	return func(c guard.Change) Finding {
		finding := Finding{
			Guard: g.Name, Action: p.Action(g.Name), Type: field.ErrorTypeForbidden,
			Field: c.Field, Match: c.Key, Reason: c.Reason, Remedy: c.Remedy,
		}
		// A service account is a program, which cannot take advice meant for a person.
		if builtin != nil {
			finding.Action, finding.Exemption = Exempt, builtin.Reason
		} else if lifted := exemptionFor(c.Key); lifted >= 0 {
			finding.Action, finding.Exemption = Exempt, exemptions[lifted].Reason
		} else if fits := presetFor(c.Key); fits >= 0 && shipped.exemptions[fits].Subjects.named() {
			finding.Preset = shipped.names[fits]
			finding.Remedy = "add the preset " + finding.Preset + " to the policy, which exempts this service account"
		} else if fits >= 0 {
			finding.Remedy = "if this pod runs " + shipped.names[fits] + ", add that preset to the policy; otherwise give it an exemption"
		} else if w.account != "" && finding.Action == Deny {
			finding.Remedy = "if this is the job of " + text.Plain(w.account) + ", give it an exemption in the policy; otherwise " + c.Remedy
		}
		return finding
	}
}
