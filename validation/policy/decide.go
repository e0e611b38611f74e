package policy

import (
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation"
)

// maxKept bounds a decision's memory. It applies to the rules and to each guard and action
// separately, so that no flood of findings can hide one of another kind.
const maxKept = 100

// Decision is the verdict on one update.
type Decision struct {
	// Findings holds the first 100 of each kind, and Counts the number of all of them.
	Findings []Finding
	Counts   map[Kind]int
	// Exemptions holds the reason of every exemption that was used, each once.
	Exemptions []string

	// NeedsTheServer is set if an exemption with until lifted a denial. The API server's CEL denies such an update.
	NeedsTheServer bool
	// NeedsAGrant is set if an exemption with granted lifted one.
	NeedsAGrant bool

	update validation.Update
	used   map[*Exemption]bool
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

// DecideAccepted is [Profile.Decide] for an update that an API server has validated. If it breaks a
// rule, the cluster is newer than this build, so that is only recorded.
func (p *Profile) DecideAccepted(update validation.Update, user authenticationv1.UserInfo) Decision {
	if p.spec.Rules == Off {
		return p.decide(update, user, Off)
	}
	return p.decide(update, user, Audit)
}

// Predict is [Profile.Decide] for a whole cluster, whose API server holds unscheduled pods to
// the rules too. A profile that does not trust the rules to deny still gets warnings.
func (p *Profile) Predict(update validation.Update, user authenticationv1.UserInfo) Decision {
	if p.spec.Rules == Deny {
		return p.decide(update, user, Deny)
	}
	return p.decide(update, user, Warn)
}

// AlsoDenies reports whether the profile denies an update under a guard that, in some other profile,
// has fired on it with no exemption.
func (p *Profile) AlsoDenies(name string, update validation.Update, user authenticationv1.UserInfo) bool {
	// A guard finds the same in every profile, unless it goes by the profile's frozen keys.
	if slices.ContainsFunc(p.guards, func(g Guard) bool { return g.Name == name && g.NeedsFrozenKeys }) {
		return p.decide(update, user, Off).Counts[Kind{name, Deny}] > 0
	}
	return p.Action(name) == Deny
}

// Explain warns of each rule that an update breaks. It never denies.
func Explain(update validation.Update) Decision {
	return (&Profile{}).decide(update, authenticationv1.UserInfo{}, Warn)
}

func (p *Profile) decide(update validation.Update, user authenticationv1.UserInfo, rules Action) Decision {
	d := Decision{update: update}
	for finding := range p.GuardFindings(update, user) {
		if d.add(finding); finding.liftedBy != nil {
			d.NeedsTheServer = d.NeedsTheServer || finding.liftedBy.isTemporary() && p.Action(finding.Guard) == Deny
			d.NeedsAGrant = d.NeedsAGrant || finding.liftedBy.Subjects.Granted
		}
	}
	// The server has the last word on whatever the CEL denies, and cannot know of a grant then.
	if d.NeedsAGrant && (d.NeedsTheServer || !d.Allowed()) {
		return p.WithoutGrant().decide(update, user, rules)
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
		d.Counts, d.used = map[Kind]int{}, map[*Exemption]bool{}
	}
	if e := finding.liftedBy; e != nil && !d.used[e] {
		if d.used[e] = true; !slices.Contains(d.Exemptions, e.Reason) {
			d.Exemptions = append(d.Exemptions, e.Reason)
		}
	}
	kind := Kind{finding.Guard, finding.Action}
	if d.Counts[kind]++; d.Counts[kind] <= maxKept {
		d.Findings = append(d.Findings, finding)
	}
}

// Unused returns the exemptions of the presets and the file that none of the decisions used.
func (p *Policy) Unused(decisions []Decision) (unused []Exemption) {
	for i := range p.exemptions {
		if !slices.ContainsFunc(decisions, func(d Decision) bool { return d.used[&p.exemptions[i].Exemption] }) {
			unused = append(unused, p.exemptions[i].clone())
		}
	}
	return unused
}

// Outcome names a decision by its strongest action, or is "allow" if nothing was found.
func (d Decision) Outcome() string {
	for _, action := range []Action{Deny, Warn, Audit, Exempt} {
		if d.count(action) > 0 {
			return string(action)
		}
	}
	return "allow"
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
