package policy

import (
	"cmp"
	"iter"
	"slices"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/policy/internal/guards"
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

	// OwnTokenPreset is such a preset that trusts any pod's own token. The key alone does not prove which tool wrote it.
	OwnTokenPreset string          `json:"-"`
	Type           field.ErrorType `json:"-"`

	liftedBy *Exemption
}

// GuardFindings yields every guarded change in an update, where a [Decision] keeps only so many.
func (p *Profile) GuardFindings(update validation.Update, user authenticationv1.UserInfo) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		old, new := update.Pods()
		if len(p.guards) == 0 || !p.judges(old) || p.Excludes(old.Namespace) || update.Subresource() == validation.Status && caller.IsKubelet(user, old) {
			return
		}
		endpoint := update.Subresource()
		if !endpoint.Known() {
			endpoint = validation.Dynamic
		}
		changes, totals := make([][]guards.Change, len(p.guards)), map[Action]keyTotals{}
		for i := range p.guards {
			if g := &p.guards[i]; slices.Contains(g.On, endpoint) {
				action := p.Action(g.Name)
				changes[i] = g.Find(guards.Edit{Subresource: update.Subresource(), Old: old, New: new, Frozen: &p.frozen})
				totals[action] = totals[action].plus(g, changes[i])
			}
		}
		for i, found := range changes {
			if len(found) == 0 {
				continue
			}
			name := p.guards[i].Name
			judge := p.judge(name, totals[p.Action(name)], newWriter(user, old), p.given.Granted && isSmall(old) && isSmall(new))
			for _, change := range found {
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
func (p *Profile) judge(guardName string, totals keyTotals, w writer, granted bool) func(guards.Change) Finding {
	action, builtin, now := p.Action(guardName), p.policy.builtinFor(w.user), cmp.Or(p.given.Now, time.Now())
	compiledFor := w.lifting(p.policy.exemptions, guardName, totals, func(e Exemption) bool {
		return !e.isTemporary() && (!e.Subjects.Granted || granted && action == Deny)
	})
	temporaryFor := w.lifting(p.policy.exemptions, guardName, totals, func(e Exemption) bool { return e.isTemporary() && !e.HasEnded(now) })
	lapsedFor := w.lifting(p.policy.exemptions, guardName, totals, func(e Exemption) bool { return e.HasEnded(now) })
	presetFor := w.lifting(p.policy.shipped, guardName, totals, func(Exemption) bool { return true })
	return func(c guards.Change) Finding {
		finding := Finding{
			Guard: guardName, Action: action, Type: field.ErrorTypeForbidden,
			Field: c.Field, Match: c.Key, Reason: c.Reason, Remedy: c.Remedy, liftedBy: builtin,
		}
		if e := cmp.Or(compiledFor(c.Key), temporaryFor(c.Key)); e != nil && builtin == nil {
			finding.liftedBy = &e.Exemption
		}
		// A service account is a program, which cannot take advice meant for a person.
		switch lapsed, fits := lapsedFor(c.Key), presetFor(c.Key); {
		case finding.liftedBy != nil:
			finding.Action, finding.Exemption = Exempt, finding.liftedBy.Reason
		case lapsed != nil:
			finding.Remedy = "the exemption " + text.Quote(lapsed.Reason) + " has lapsed (until " + lapsed.Until + "); ask for it to be extended, or " + c.Remedy
		case fits != nil && isClaimable(fits.Exemption):
			if fits.Subjects.Self {
				finding.OwnTokenPreset = fits.preset
			}
			finding.Remedy = "if this caller is " + fits.preset + ", add that preset to the policy with the namespace " + text.Plain(w.pod.Namespace) + "; otherwise give it an exemption"
		case fits != nil:
			finding.Preset, finding.Remedy = fits.preset, "add the preset "+fits.preset+" to the policy, which exempts this service account"
		case w.account != "":
			finding.Remedy = "if this is the job of " + text.Plain(w.account) + ", give it an exemption in the policy; otherwise " + c.Remedy
		}
		return finding
	}
}
