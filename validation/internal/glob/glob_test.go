package glob

import "testing"

func TestMatchAny(t *testing.T) {
	for _, test := range []struct {
		pattern, s string
		want       bool
	}{
		{"db", "db", true},
		{"db", "db-1", false},
		{"db-*", "db-", true},
		{"*", "", true},
		{"example.com/*:1", "example.com/team/web:1", true},
		{"a*a", "a", false},
		{"*b*c", "abxbc", true},
		{"*b*c", "acb", false},
		{"d?[b]", "dxb", false},
		{Literal(`a*\`), `a*\`, true},
		{Literal("a*"), "ab", false},
	} {
		if got := MatchAny([]string{test.pattern}, test.s); got != test.want {
			t.Errorf("%q against %q: got %t", test.pattern, test.s, got)
		}
	}
}
