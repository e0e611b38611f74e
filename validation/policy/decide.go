package policy

import (
	"iter"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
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

// Findings yields the guarded changes in an update, then the broken rules.
func (p *Profile) Findings(update validation.Update, user authenticationv1.UserInfo) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		old, new := update.Pods()
		judged := old.Spec.NodeName != "" || p.ChecksUnscheduled()
		nodeReports := update.Subresource() == validation.Status && caller.IsKubelet(user, old)

		more := true
		for _, g := range p.guards {
			if !judged || nodeReports || !slices.Contains(g.on, update.Subresource()) {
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

		action := p.spec.Rules
		if !judged && action == Deny {
			action = Warn
		}
		if more && action != Off {
			ruleFindings(update, action)(yield)
		}
	}
}

func ruleFindings(update validation.Update, action Action) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for v := range update.Violations() {
			if !yield(Finding{Rule: v.Rule, Action: action, Type: v.Type, Field: v.Field, Reason: v.Reason, Remedy: v.Remedy}) {
				return
			}
		}
	}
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
	return collect(update, p.Findings(update, user))
}

// Predict is [Profile.Decide] for a whole cluster, whose API server holds every pod to the
// rules whatever the profile says.
func (p *Profile) Predict(update validation.Update, user authenticationv1.UserInfo) Decision {
	return collect(update, func(yield func(Finding) bool) {
		for finding := range p.Findings(update, user) {
			if finding.Guard == "" {
				break
			}
			if !yield(finding) {
				return
			}
		}
		ruleFindings(update, Deny)(yield)
	})
}

// Explain warns of each rule that an update breaks. It never denies.
func Explain(update validation.Update) Decision {
	return collect(update, ruleFindings(update, Warn))
}

func collect(update validation.Update, findings iter.Seq[Finding]) Decision {
	d := Decision{update: update}
	for finding := range findings {
		if d.Counts == nil {
			d.Counts = map[Kind]int{}
		}
		kind := Kind{finding.Guard, finding.Action}
		if d.Counts[kind]++; d.Counts[kind] <= maxKept {
			d.Findings = append(d.Findings, finding)
		}
	}
	return d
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
