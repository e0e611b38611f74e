package policy

import (
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/policy/guards"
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

// Reads returns, for each guard that can fire, the JSON paths of the fields that it reads, such as
// spec.containers.image. A guard needs none of its fields unless one of them has changed.
func (p *Policy) Reads() [][]string {
	freezes := false
	for _, profile := range p.profiles {
		freezes = freezes || !profile.frozen.Empty()
	}
	var reads [][]string
	for _, g := range guards.All() {
		if freezes || !g.NeedsFrozenKeys {
			reads = append(reads, g.Reads)
		}
	}
	return reads
}
