package policy

import (
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/policy/internal/guards"
)

// Guards returns the name of every guard.
func Guards() []string { return namesOf(guards.All()) }

func namesOf(all []guard.Guard) []string {
	var names []string
	for _, g := range all {
		names = append(names, g.Name)
	}
	return names
}
