// Package glob matches patterns in which * stands for any run of characters, slashes included,
// and a backslash makes the next character literal.
package glob

import (
	"regexp"
	"strings"
)

// MatchAny reports whether s matches one of the patterns.
func MatchAny(patterns []string, s string) bool {
	for _, pattern := range patterns {
		if match(pattern, s) {
			return true
		}
	}
	return false
}

// Literal returns the pattern that matches s alone.
func Literal(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), "*", `\*`)
}

// IsName reports whether an entry has nothing of a pattern in it.
func IsName(entry string) bool { return !strings.ContainsAny(entry, `*\`) }

// Partition separates the plain names in a list from the patterns.
func Partition(list []string) (names, patterns []string) {
	for _, entry := range list {
		if IsName(entry) {
			names = append(names, entry)
		} else {
			patterns = append(patterns, entry)
		}
	}
	return names, patterns
}

// Regexp returns the regular expression that the patterns become in CEL, or "" for none.
func Regexp(patterns []string) string {
	if len(patterns) == 0 {
		return ""
	}
	var alternatives []string
	for _, pattern := range patterns {
		var parts []string
		for starred := true; starred; {
			var part string
			part, pattern, starred = cutAtStar(pattern)
			parts = append(parts, regexp.QuoteMeta(part))
		}
		alternatives = append(alternatives, strings.Join(parts, ".*"))
	}
	return "(?s)^(?:" + strings.Join(alternatives, "|") + ")$"
}

func match(pattern, s string) bool {
	part, pattern, starred := cutAtStar(pattern)
	if !starred {
		return s == part
	}
	s, found := strings.CutPrefix(s, part)
	for found {
		if part, pattern, starred = cutAtStar(pattern); !starred {
			return strings.HasSuffix(s, part)
		}
		_, s, found = strings.Cut(s, part)
	}
	return false
}

func cutAtStar(pattern string) (literal, rest string, starred bool) {
	if !strings.Contains(pattern, `\`) {
		return strings.Cut(pattern, "*")
	}
	var unescaped strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '*' {
			return unescaped.String(), pattern[i+1:], true
		}
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		unescaped.WriteByte(pattern[i])
	}
	return unescaped.String(), "", false
}
