package guard

import (
	"unicode/utf8"

	"github.com/stillpod/stillpod/validation/internal/glob"
)

// A Matcher holds lists of names and patterns, and tries the patterns only on keys that the CEL
// can afford to try them on. policy/cel/patterns.cel is the same. The zero value is empty.
type Matcher struct {
	names, patterns glob.Set
	// weight is the steps that the patterns take for every ten characters of a key.
	weight int
}

// Add adds one list. Its rank must not be below that of any added before.
func (m *Matcher) Add(rank int, list []string) {
	names, patterns := glob.Partition(list)
	m.names.Add(rank, names...)
	m.patterns.Add(rank, patterns...)
	m.weight += utf8.RuneCountInString(glob.Regexp(patterns))/4 + 1
}

// Empty reports whether there is no name and no pattern.
func (m *Matcher) Empty() bool { return m.names.Empty() && m.patterns.Empty() }

// Lowest returns the lowest rank among the lists that are found to have the key within so many steps.
func (m *Matcher) Lowest(key string, steps int) (rank int, found bool) {
	rank, found = m.names.Lowest(key)
	if m.affords(key, steps) {
		if other, matches := m.patterns.Lowest(key); matches && (!found || other < rank) {
			return other, true
		}
	}
	return rank, found
}

// SurelyHas reports whether the key is found within so many steps.
func (m *Matcher) SurelyHas(key string, steps int) bool {
	_, found := m.Lowest(key, steps)
	return found
}

// MayHave is also true of a key that the patterns could not be tried on.
func (m *Matcher) MayHave(key string, steps int) bool {
	return m.SurelyHas(key, steps) || !m.patterns.Empty() && !m.affords(key, steps)
}

func (m *Matcher) affords(key string, steps int) bool {
	return m.weight > 0 && utf8.RuneCountInString(key) < steps/m.weight*10
}
