// Package glob matches the lists in a policy. In an entry, * stands for any run of characters,
// slashes included, and a backslash makes a * or another backslash literal.
package glob

import (
	"regexp"
	"slices"
	"strings"
)

// A List is a list from a policy, with its plain names apart from its patterns. The zero value matches nothing.
type List struct {
	// Names is sorted, and has each name once.
	Names    []string
	Patterns []Pattern
}

// A Pattern is the literal text before, between and after an entry's stars.
type Pattern []string

// Parse reads the entries of a list.
func Parse(entries []string) (list List) {
	for _, entry := range entries {
		if parts := splitAtStars(entry); len(parts) == 1 {
			list.Names = append(list.Names, parts[0])
		} else {
			list.Patterns = append(list.Patterns, parts)
		}
	}
	slices.Sort(list.Names)
	list.Names = slices.Compact(list.Names)
	return list
}

func splitAtStars(entry string) (parts []string) {
	var part strings.Builder
	for i := 0; i < len(entry); i++ {
		if entry[i] == '*' {
			parts = append(parts, part.String())
			part.Reset()
			continue
		}
		if entry[i] == '\\' && i+1 < len(entry) && (entry[i+1] == '*' || entry[i+1] == '\\') {
			i++
		}
		part.WriteByte(entry[i])
	}
	return append(parts, part.String())
}

// Literal returns the entry that matches s alone.
func Literal(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "*", `\*`)
}

// MatchAny reports whether s matches one of the entries.
func MatchAny(entries []string, s string) bool { return Parse(entries).Has(s) }

// Empty reports whether there is no name and no pattern.
func (l List) Empty() bool { return len(l.Names)+len(l.Patterns) == 0 }

// Has reports whether s is one of the names, or matches one of the patterns.
func (l List) Has(s string) bool {
	return l.HasName(s) || slices.ContainsFunc(l.Patterns, func(p Pattern) bool { return p.matches(s) })
}

// HasName reports whether s is one of the names.
func (l List) HasName(s string) bool {
	_, found := slices.BinarySearch(l.Names, s)
	return found
}

// matches is far quicker than the regular expression, and a review can have a name of megabytes. A test holds the two together.
func (p Pattern) matches(s string) bool {
	s, found := strings.CutPrefix(s, p[0])
	for i := 1; found && i < len(p)-1; i++ {
		_, s, found = strings.Cut(s, p[i])
	}
	return found && strings.HasSuffix(s, p[len(p)-1])
}

// Regexp returns the regular expression for the patterns, or "" if there are none.
func (l List) Regexp() string {
	if len(l.Patterns) == 0 {
		return ""
	}
	return "(?s)^(?:" + l.Alternatives() + ")$"
}

// Alternatives is [List.Regexp] with no anchors and no flags.
func (l List) Alternatives() string {
	var alternatives []string
	for _, pattern := range l.Patterns {
		var parts []string
		for _, part := range pattern {
			parts = append(parts, regexp.QuoteMeta(part))
		}
		alternatives = append(alternatives, strings.Join(parts, ".*"))
	}
	return strings.Join(alternatives, "|")
}
