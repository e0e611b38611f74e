// Package guards holds the guards. Each has its Go in NAME.go, the same test in CEL in NAME.cel,
// and the examples that hold the two together in NAME.yaml. Programs use them through the package policy.
package guards

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/glob"
)

// All returns every guard, in the order in which their findings are reported.
func All() []Guard {
	return []Guard{
		image(),
		owners(),
		identityLabels(),
		sourceAnnotations(),
		nodeStatus(),
		frozen(),
		tolerations(),
		labels(),
		deadline(),
		debug(),
		resize(),
		readiness(),
		finalizers(),
		dynamic(),
	}
}

// A Guard finds one kind of change that Kubernetes accepts. It judges the change, never the pod's
// existing state.
type Guard struct {
	Name string
	// On lists the endpoints that can make the change. Elsewhere it is discarded or breaks a rule.
	// Dynamic stands for every subresource that this build does not know.
	On []validation.Subresource
	// AllKeys lists every key that it can report, where there are only so many. KeysOfOthers
	// lists any that it leaves to another guard. Its CEL has both, under these names.
	AllKeys, KeysOfOthers []string
	// LabelKeys and AnnotationKeys list those that it watches by name. Its CEL has both too.
	LabelKeys, AnnotationKeys []string
	// NeedsFrozenKeys is set if it cannot fire in a profile that freezes nothing.
	NeedsFrozenKeys bool
	// Remedy is the general advice that native mode gives.
	Remedy string

	Find func(Edit) []Change
}

// An Edit is what a guard judges.
type Edit struct {
	Subresource validation.Subresource
	Old, New    *corev1.Pod
	Frozen      *Frozen
}

// Frozen holds the keys that a profile freezes.
type Frozen struct{ Labels, Annotations glob.List }

// Empty reports whether nothing is frozen.
func (f *Frozen) Empty() bool { return f.Labels.Empty() && f.Annotations.Empty() }

// A Change is one thing that a guard fires on.
type Change struct {
	Field string
	// Key is what an exemption's match is tested against.
	Key    string
	Reason string
	Remedy string
}

// TooLong is the key of a change to a list that is too long to look into. No match lifts it.
const TooLong = "(too long)"
