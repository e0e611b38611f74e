package policy

import (
	"iter"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
)

// maxKept bounds a decision's memory. It applies to the rules and to each guard and action
// separately, so that no flood of findings can hide one of another kind.
const maxKept = 100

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

	Type field.ErrorType `json:"-"`
}

// GuardFindings yields every guarded change in an update, where a [Decision] keeps only so many.
func (p *Profile) GuardFindings(update validation.Update, user authenticationv1.UserInfo) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		old, new := update.Pods()
		if !p.judges(old) || update.Subresource() == validation.Status && caller.IsKubelet(user, old) {
			return
		}
		more := true
		for _, g := range p.guards {
			if !slices.Contains(g.on, update.Subresource()) {
				continue
			}
			g.find(old, new, func(c change) {
				finding := Finding{
					Guard: g.name, Action: p.Action(g.name), Type: field.ErrorTypeForbidden,
					Field: c.field, Match: c.match, Reason: c.reason, Remedy: c.remedy,
					Exemption: exemptionFor(p.exemptions, user, old, g.name, c.match),
				}
				if finding.Exemption != "" {
					finding.Action = Exempt
				}
				more = more && yield(finding)
			})
		}
	}
}

func (p *Profile) judges(old *corev1.Pod) bool {
	return old.Spec.NodeName != "" || p.ChecksUnscheduled()
}

// Decision is the verdict on one update.
type Decision struct {
	// Findings holds the first 100 of each kind, and Counts the number of all of them.
	Findings []Finding
	Counts   map[Kind]int

	update validation.Update
}

// Kind groups findings by guard and action. Guard is empty for the rules.
type Kind struct {
	Guard  string
	Action Action
}

// Decide judges an update made by user.
func (p *Profile) Decide(update validation.Update, user authenticationv1.UserInfo) Decision {
	rules := p.spec.Rules
	if old, _ := update.Pods(); rules == Deny && !p.judges(old) {
		rules = Warn
	}
	return p.decide(update, user, rules)
}

// Predict is [Profile.Decide] for a whole cluster, whose API server holds unscheduled pods to
// the rules too. A profile that does not trust the rules to deny still gets warnings.
func (p *Profile) Predict(update validation.Update, user authenticationv1.UserInfo) Decision {
	if p.spec.Rules == Deny {
		return p.decide(update, user, Deny)
	}
	return p.decide(update, user, Warn)
}

// Explain warns of each rule that an update breaks. It never denies.
func Explain(update validation.Update) Decision {
	return (&Profile{}).decide(update, authenticationv1.UserInfo{}, Warn)
}

func (p *Profile) decide(update validation.Update, user authenticationv1.UserInfo, rules Action) Decision {
	d := Decision{update: update}
	for finding := range p.GuardFindings(update, user) {
		d.add(finding)
	}
	if rules != Off {
		for v := range update.Violations() {
			d.add(Finding{Rule: v.Rule, Action: rules, Type: v.Type, Field: v.Field, Reason: v.Reason, Remedy: v.Remedy})
		}
	}
	return d
}

func (d *Decision) add(finding Finding) {
	if d.Counts == nil {
		d.Counts = map[Kind]int{}
	}
	kind := Kind{finding.Guard, finding.Action}
	if d.Counts[kind]++; d.Counts[kind] <= maxKept {
		d.Findings = append(d.Findings, finding)
	}
}

// BreaksRule reports whether Kubernetes itself would refuse the update, so that it reaches no node.
func (d Decision) BreaksRule() bool {
	return slices.ContainsFunc(d.Findings, func(finding Finding) bool { return finding.Rule != "" })
}

// Allowed reports whether nothing is denied.
func (d Decision) Allowed() bool { return d.count(Deny) == 0 }

func (d Decision) count(action Action) int {
	total := 0
	for kind, count := range d.Counts {
		if kind.Action == action {
			total += count
		}
	}
	return total
}
