package compile

import (
	"cmp"
	"slices"

	"github.com/stillpod/stillpod/validation/policy"
)

// A profile has the guards that can fire in it.
type profile struct {
	name string
	// all is in the order of findings, and so are the others.
	all, deny, warn, audit []policy.Guard
	// constants fills the holes that the profile's settings decide.
	constants holes
}

func newProfile(source *policy.Profile) profile {
	labels, annotations := source.Frozen()
	p := profile{name: source.Name(), constants: holes{
		"PROFILE": quote(source.Name()), "CHECKS_UNSCHEDULED": boolean(source.ChecksUnscheduled()),
		"FREEZES_LABELS": boolean(!labels.Empty()), "FROZEN_LABELS": mapOf(matcherEntries(labels)),
		"FREEZES_ANNOTATIONS": boolean(!annotations.Empty()), "FROZEN_ANNOTATIONS": mapOf(matcherEntries(annotations)),
	}}
	byAction := map[policy.Action]*[]policy.Guard{policy.Deny: &p.deny, policy.Warn: &p.warn, policy.Audit: &p.audit}
	for _, g := range policy.Catalog() {
		if list := byAction[source.Action(g.Name)]; list != nil && (!g.NeedsFrozenKeys || !labels.Empty() || !annotations.Empty()) {
			p.all, *list = append(p.all, g), append(*list, g)
		}
	}
	return p
}

// mayFire has no loop, and is true whenever one of the guards fires.
func (c *compiler) mayFire(guards []policy.Guard) cel {
	return c.underHints(guards, func(policy.Guard) cel { return "" })
}

// fire is true exactly when one of the guards fires.
func (c *compiler) fire(guards []policy.Guard) cel {
	return c.underHints(guards, func(g policy.Guard) cel { return c.GuardFires.fill(holes{"KEYS": c.guards[g.Name].Keys}) })
}

// underHints tests each hint once, for all the guards that share it.
func (c *compiler) underHints(guards []policy.Guard, further func(policy.Guard) cel) cel {
	var hints, tests []cel
	closer := map[cel][]cel{}
	for _, g := range guards {
		source := c.guards[g.Name]
		if closer[source.Hint] == nil {
			hints = append(hints, source.Hint)
		}
		closer[source.Hint] = append(closer[source.Hint], allOf(source.Changed, further(g)))
	}
	for _, hint := range hints {
		tests = append(tests, allOf(hint, onlyIf(!slices.Contains(closer[hint], ""), anyOf(closer[hint]...))))
	}
	return cmp.Or(anyOf(tests...), "false")
}

// findings lists the guards that fire, each with its keys.
func (c *compiler) findings(guards []policy.Guard) cel {
	var entries []cel
	for _, g := range guards {
		source := c.guards[g.Name]
		entries = append(entries, c.Finding.fill(holes{"GUARD": quote(g.Name), "MAY_FIRE": allOf(source.Hint, source.Changed), "KEYS": source.Keys}))
	}
	return c.Findings.fill(holes{"FINDINGS": optionalEntries(entries)})
}

// denied is true of exactly the updates that the profile denies.
func (c *compiler) denied(p profile) cel {
	if len(c.exemptionsFrom(p.deny)) == 0 {
		return c.EnforceOutright.fill(holes{"FIRE": c.fire(p.deny)})
	}
	return c.verdict(c.Enforce, p, p.deny)
}

// reportable returns the guards that can fire without denying: those with another action, or with an exemption.
func (c *compiler) reportable(p profile) []policy.Guard {
	return slices.Concat(p.warn, p.audit, slices.DeleteFunc(slices.Clone(p.deny), func(g policy.Guard) bool { return len(c.exemptionsFrom([]policy.Guard{g})) == 0 }))
}

// verdict fills one of the two conditions that have to know exactly what the profile denies.
func (c *compiler) verdict(condition cel, p profile, matched []policy.Guard) cel {
	exemptions, denied := c.exemptionsFrom(p.deny), c.DeniedOutright
	if anyByGrant(exemptions) {
		denied = c.DeniedUnlessGranted
	} else if len(exemptions) > 0 {
		denied = c.DeniedUnlessExempt
	}
	return condition.fill(holes{
		"MAY_FIRE": c.mayFire(matched), "ANY_MAY_FIRE": c.mayFire(p.all), "FOUND": c.findings(p.deny), "OTHERS_FIRE": c.fire(slices.Concat(p.warn, p.audit)),
		"DENIED": denied.fill(holes{"EXEMPTIONS": c.applying(exemptions, withoutReasons)}),
	})
}
