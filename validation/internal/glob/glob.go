// Package glob matches patterns in which * stands for any run of characters, slashes included,
// and a backslash makes the next character literal.
package glob

import "strings"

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
