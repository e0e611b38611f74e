package policy

import (
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/limit"
)

// groupWork is what cel/keys/subjects.groups.cel does with a caller's groups, for a whole policy.
type groupWork struct {
	names int
	// passes is how often it goes through their text: once for a pattern that is one piece of
	// text, and once for every four characters of a regular expression.
	passes int
}

func groupWorkOf(exemptions []Exemption) (work groupWork) {
	for _, e := range exemptions {
		if e.isTemporary() {
			continue
		}
		names, patterns := glob.Partition(e.Subjects.Groups)
		work.names += sets.New(names...).Len()
		var others []string
		for _, pattern := range patterns {
			switch piece := strings.Trim(pattern, "*"); {
			case strings.Contains(pattern, "\n"): // It can match nothing.
			case piece != "" && glob.IsName(piece):
				work.passes++
			default:
				others = append(others, pattern)
			}
		}
		work.passes += (len(glob.Regexp(others)) + 3) / 4
	}
	return work
}

// affords reports whether the policy's names, and its patterns, are tried on these groups.
func (work groupWork) affords(groups []string) (names, patterns bool) {
	names = len(groups) <= limit.Groups || len(groups)*work.names <= limit.GroupSteps
	characters := 0
	for _, group := range groups {
		if strings.Contains(group, "\n") {
			return names, false
		}
		characters += utf8.RuneCountInString(group) + 1
	}
	return names, len(groups) <= limit.PatternGroups && (characters <= limit.GroupCharacters || characters/10*(work.passes+4) <= limit.GroupSteps)
}
