package glob

import (
	"math/rand/v2"
	"slices"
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
		{Literal("a*"), "ab", false},
	} {
		if got := MatchAny([]string{test.pattern}, test.s); got != test.want {
			t.Errorf("%q against %q: got %t", test.pattern, test.s, got)
		}
	}
}

func TestASetFindsTheFirstPatternThatMatches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) (s string) {
		for range random.IntN(4) {
			s += string(letters[random.IntN(len(letters))])
		}
		return s
	}
	for range 2000 {
		var set Set
		var patterns []string
		for rank := range 6 {
			patterns = append(patterns, word(`aab*\`))
			set.Add(rank, patterns[rank])
		}
		s := word(`aab*`)
		want := slices.IndexFunc(patterns, func(pattern string) bool { return match(pattern, s) })
		if got, found := set.Lowest(s); found != (want >= 0) || found && got != want {
			t.Fatalf("%q in %q: got %d, %t; want %d", s, patterns, got, found, want)
		}
	}
}
