package policy

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

func allGuards() []guard {
	return []guard{
		imageGuard(),
		ownersGuard(),
		identityLabelsGuard(),
		sourceAnnotationsGuard(),
		nodeStatusGuard(),
		frozenGuard(),
		tolerationsGuard(),
		labelsGuard(),
		deadlineGuard(),
		debugGuard(),
		resizeGuard(),
	}
}

// A guard finds one kind of change that Kubernetes accepts. It judges the change, never the
// pod's existing state. Everything about a guard is in its own file.
type guard struct {
	name string
	// on lists the endpoints that can make the change. Elsewhere it is discarded or breaks a rule.
	on []validation.Subresource
	// reads lists the fields that it compares or consults, as JSON paths. The server decodes no others for it.
	reads []string
	// keys lists every key that it can report, where there are only so many, and notKeys any
	// that it leaves to another guard. They are for warning of an exemption that can never apply.
	keys, notKeys []string

	find func(e edit, report func(change))
	// cel is find again, for the API server. The examples hold the two together.
	cel      guardCEL
	examples []example
}

// An edit is what a guard judges.
type edit struct {
	old, new *corev1.Pod
	frozen   *frozenKeys
}

// A change is one thing that a guard fires on.
type change struct {
	field  string
	key    string // what an exemption's match is tested against
	reason string
	remedy string
}

// throughOwner words the usual remedy, which is to make the change where it gets a rollout. It
// looks for the owner once, however many findings need it.
func (e edit) throughOwner(what string) func() string {
	return sync.OnceValue(func() string { return workload.Advice(e.old, what) })
}

// Guards returns the name of every guard.
func Guards() []string { return namesOf(allGuards()) }

func namesOf(guards []guard) []string {
	var names []string
	for _, g := range guards {
		names = append(names, g.name)
	}
	return names
}

// Reads returns, for each guard that can fire, the JSON paths of the fields that it reads, such as
// spec.containers.image. A guard needs none of its fields unless one of them has changed.
func (p *Policy) Reads() [][]string {
	var reads [][]string
	for _, g := range allGuards() {
		// Its labels would be decoded for every change of annotations.
		if g.name != guardFrozen || p.freezes() {
			reads = append(reads, g.reads)
		}
	}
	return reads
}

func (p *Policy) freezes() bool {
	for _, profile := range p.profiles {
		if !profile.frozen.labels.Empty() || !profile.frozen.annotations.Empty() {
			return true
		}
	}
	return false
}
