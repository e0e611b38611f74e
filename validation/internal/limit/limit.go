// Package limit holds the sizes that keep the CEL within the API server's budget. The Go keeps to
// them too, so that both give one verdict. docs/modes.md says what happens past each.
//
// A step is one unit of that budget, of which an expression has a million.
package limit

// The longest lists that several guards look into, in either pod. A guard's file has any limits of its own.
const (
	Containers = 4096
	// MapEntries is for labels and annotations.
	MapEntries = 5120
)

// The steps that patterns may take, shared equally among a guard's keys.
const (
	MatchSteps     = 12_000
	WideMatchSteps = 50_000
	FrozenSteps    = 80_000
	// StepsPerMatch is what one list takes for one key, apart from its patterns.
	StepsPerMatch = 15
)

// The largest caller that exemptions are tried on.
const (
	// Username fits any service account.
	Username = 340
	// Names are tried on so many Groups, and patterns on so many GroupCharacters, under every
	// policy. They are tried on more if that takes at most GroupSteps.
	Groups          = 250
	GroupCharacters = 12_800
	GroupSteps      = 40_000
	// PatternGroups is the most groups that patterns are ever tried on.
	PatternGroups = 1024
	// BreakGlassGroups is the most groups among which break-glass is looked for, if it has one name.
	BreakGlassGroups = 10_000
)

// The largest pod that a grant counts for. Asking the authorizer takes 350,000 steps of the pod's share.
const (
	GrantedMapEntries  = 300
	GrantedListEntries = 50
)

// What a policy is held to when it is compiled.
const (
	// PolicySteps is what is left for its exemptions, once the largest pod has had its share.
	PolicySteps = 200_000
	// Apart from its subjects, an exemption takes these, and more for each guard that its match is for.
	StepsPerExemption    = 150
	StepsPerMatchedGuard = 40
	// The patterns of one list have to be affordable for so many keys of this length.
	LeastKeys      = 5
	LeastKeyLength = 100
)

// ByName returns the limits under the names that the CEL and the chart have for them.
func ByName() map[string]int {
	return map[string]int{
		"containers": Containers, "mapEntries": MapEntries,
		"matchSteps": MatchSteps, "wideMatchSteps": WideMatchSteps, "frozenSteps": FrozenSteps, "stepsPerMatch": StepsPerMatch,
		"username": Username, "groups": Groups, "groupCharacters": GroupCharacters, "groupSteps": GroupSteps,
		"patternGroups": PatternGroups, "breakGlassGroups": BreakGlassGroups,
		"policySteps": PolicySteps, "stepsPerExemption": StepsPerExemption, "stepsPerMatchedGuard": StepsPerMatchedGuard,
		"grantedMapEntries": GrantedMapEntries, "grantedListEntries": GrantedListEntries,
		"leastKeys": LeastKeys, "leastKeyLength": LeastKeyLength,
	}
}
