// Package limit holds the sizes of pods and callers that keep the CEL within the API server's
// budget. The Go keeps to them too, so that both give one verdict. docs/modes.md says what happens
// past each, and a test in the package manifests counts the steps with all of them reached at once.
package limit

const (
	// ListEntries is for a list that changed, the changed keys of a map, and the keys that match is tried on.
	ListEntries = 64
	// MapEntries is for labels or annotations that changed.
	MapEntries = 1000
	// KeyCharacters is for the keys that are looked at together.
	KeyCharacters = 2000
	// PatternCharacters is for the regular expressions that are tried on those keys.
	PatternCharacters = 1000
	// Matchers is for the exemptions from one guard whose match is tried.
	Matchers = 32

	// UserCharacters fits any service account.
	UserCharacters = 340
	// Groups and GroupCharacters are for all of a caller's groups.
	Groups          = 1000
	GroupCharacters = 12_000

	// Asking the authorizer takes a third of the budget, so a grant counts only for a pod within these.
	GrantedListEntries = 32
	GrantedMapEntries  = 200
)

// ByName returns the limits under the names that the CEL has for them.
func ByName() map[string]int {
	return map[string]int{
		"listEntries": ListEntries, "mapEntries": MapEntries, "keyCharacters": KeyCharacters, "patternCharacters": PatternCharacters,
		"matchers": Matchers, "userCharacters": UserCharacters, "groups": Groups, "groupCharacters": GroupCharacters,
		"grantedListEntries": GrantedListEntries, "grantedMapEntries": GrantedMapEntries,
	}
}
