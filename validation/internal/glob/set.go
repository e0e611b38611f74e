package glob

import "slices"

// A Set finds the patterns that match a string without trying them all. The zero value is empty.
type Set struct {
	// byPrefix holds each pattern under the text before its first star.
	byPrefix map[string][]ranked
	lengths  []int // of those prefixes
}

type ranked struct {
	pattern string
	rank    int
}

// Add adds patterns that share a rank, which must not be below any added before.
func (set *Set) Add(rank int, patterns ...string) {
	for _, pattern := range patterns {
		prefix, _, _ := cutAtStar(pattern)
		if set.byPrefix == nil {
			set.byPrefix = map[string][]ranked{}
		}
		set.byPrefix[prefix] = append(set.byPrefix[prefix], ranked{pattern, rank})
		if at, known := slices.BinarySearch(set.lengths, len(prefix)); !known {
			set.lengths = slices.Insert(set.lengths, at, len(prefix))
		}
	}
}

// Lowest returns the lowest rank among the patterns that match s.
func (set *Set) Lowest(s string) (rank int, found bool) {
	for _, length := range set.lengths {
		if length > len(s) {
			break
		}
		for _, candidate := range set.byPrefix[s[:length]] {
			if found && candidate.rank >= rank {
				break
			}
			if match(candidate.pattern, s) {
				rank, found = candidate.rank, true
			}
		}
	}
	return rank, found
}

// Has reports whether any pattern matches s.
func (set *Set) Has(s string) bool {
	_, found := set.Lowest(s)
	return found
}

// Empty reports whether there is no pattern.
func (set *Set) Empty() bool { return len(set.lengths) == 0 }
