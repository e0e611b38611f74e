package glob

import (
	"math/rand/v2"
	"regexp"
	"testing"
)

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
		{`CORP\dev`, `CORP\dev`, true},
		{`CORP\dev`, "CORPdev", false},
		{`CORP\\*`, `CORP\dev`, true},
		{Literal("a*"), "ab", false},
	} {
		if got := MatchAny([]string{test.pattern}, test.s); got != test.want {
			t.Errorf("%q against %q: got %t", test.pattern, test.s, got)
		}
	}
}

// The CEL goes by the regular expression.
func TestPatternsMatchWhatTheirRegexpDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) (s string) {
		for range random.IntN(5) {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	for range 5000 {
		list, s := Parse([]string{word("aa.*\n\\") + "a*", "*" + word("aa.*\n\\")}), word("aa.*\n\\")
		if want := regexp.MustCompile(list.Regexp()).MatchString(s); list.Has(s) != want {
			t.Fatalf("%q in %q: want %t", s, list.Patterns, want)
		}
	}
}
