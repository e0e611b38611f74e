package policy

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// The remedies that name a preset, in both modes.
const (
	adviceForAccount  = "add the preset %s to the policy, which exempts this service account"
	adviceForOwnToken = "if this pod runs %s, add that preset to the policy; otherwise give it an exemption"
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

	liftedBy *Exemption
}

// GuardFindings yields every guarded change in an update, where a [Decision] keeps only so many.
func (p *Profile) GuardFindings(update validation.Update, user authenticationv1.UserInfo) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		old, new := update.Pods()
		if len(p.guards) == 0 || !p.judges(old) || p.Excludes(old.Namespace) || update.Subresource() == validation.Status && caller.IsKubelet(user, old) {
			return
		}
		for i := range p.guards {
			g := &p.guards[i]
			if !slices.Contains(g.On, update.Subresource()) {
				continue
			}
			changes := g.Find(guard.Edit{Old: old, New: new, Frozen: &p.frozen, Denied: p.Action(g.Name) == Deny})
			if len(changes) == 0 {
				continue
			}
			judge := p.judge(g, changes, p.policy.newWriter(user, old), p.given.Granted && isSmall(old) && isSmall(new))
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
func (p *Profile) judge(g *guard.Guard, changes []guard.Change, w writer, granted bool) func(guard.Change) Finding {
	exemptions, shipped := p.policy.exemptions, p.policy.shipped
	builtin, now := p.policy.builtinFor(w.user), cmp.Or(p.given.Now, time.Now())
	compiledFor := w.lifting(exemptions, g, changes, func(e Exemption) bool {
		return !e.isTemporary() && (!e.Subjects.Granted || granted && p.Action(g.Name) == Deny)
	})
	temporaryFor := w.lifting(exemptions, g, changes, func(e Exemption) bool { return e.isTemporary() && !e.HasEnded(now) })
	presetFor := w.lifting(shipped.exemptions, g, changes, func(Exemption) bool { return true })
	return func(c guard.Change) Finding {
		finding := Finding{
			Guard: g.Name, Action: p.Action(g.Name), Type: field.ErrorTypeForbidden,
			Field: c.Field, Match: c.Key, Reason: c.Reason, Remedy: c.Remedy,
		}
		if builtin != nil {
			finding.liftedBy = builtin
		} else if at := compiledFor(c.Key); at >= 0 {
			finding.liftedBy = &exemptions[at]
		} else if at := temporaryFor(c.Key); at >= 0 {
			finding.liftedBy = &exemptions[at]
		}
		// A service account is a program, which cannot take advice meant for a person.
		if finding.liftedBy != nil {
			finding.Action, finding.Exemption = Exempt, finding.liftedBy.Reason
		} else if fits := presetFor(c.Key); fits >= 0 && shipped.exemptions[fits].Subjects.named() {
			finding.Preset = shipped.names[fits]
			finding.Remedy = fmt.Sprintf(adviceForAccount, finding.Preset)
		} else if fits >= 0 {
			finding.Remedy = fmt.Sprintf(adviceForOwnToken, shipped.names[fits])
		} else if w.account != "" && finding.Action == Deny {
			finding.Remedy = "if this is the job of " + text.Plain(w.account) + ", give it an exemption in the policy; otherwise " + c.Remedy
		}
		return finding
	}
}
