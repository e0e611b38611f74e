package policy

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

func allGuards() []guard {
	return []guard{
		imageGuard(),
		ownersGuard(),
		identityLabelsGuard(),
		sourceAnnotationsGuard(),
		nodeStatusGuard(),
		tolerationsGuard(),
		labelsGuard(),
		deadlineGuard(),
		debugGuard(),
		resizeGuard(),
	}
}

// Guards returns the name of every guard.
func Guards() []string {
	var names []string
	for _, g := range allGuards() {
		names = append(names, g.name)
	}
	return names
}

// A guard finds one kind of change that Kubernetes accepts. It judges the change, never the
// pod's existing state.
type guard struct {
	name string
	// on lists the endpoints that can make the change. Elsewhere it is discarded or breaks a rule.
	on   []validation.Subresource
	find func(old, new *corev1.Pod, report func(change))
	// condition is find in CEL, for the API server to evaluate: see [Condition].
	condition string
}

// Condition returns a CEL expression for a validating webhook's matchConditions. It is true of
// every accepted update that the named guard fires on and, for all but node-status, of few others.
func Condition(name string) string {
	for _, g := range allGuards() {
		if g.name == name {
			return g.condition
		}
	}
	return ""
}

// differs returns CEL that compares an expression, in which POD stands for each pod in turn.
func differs(expression string) string {
	return strings.ReplaceAll(expression, "POD", "object") + " != " + strings.ReplaceAll(expression, "POD", "oldObject")
}

func celList(values []string) string { return "['" + strings.Join(values, "', '") + "']" }

// A change is one thing that a guard fires on.
type change struct {
	field  string
	match  string // what an exemption's match is tested against
	reason string
	remedy string
}

// throughOwner words the usual remedy: make the change where it gets a rollout.
func throughOwner(pod *corev1.Pod, what string) string {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return "recreate the pod with " + what
	}
	return "put " + what + " in the workload that owns this pod (its owner is " + describeOwner(*owner) + ")"
}

func describeOwner(owner metav1.OwnerReference) string {
	return text.Plain(owner.Kind) + " " + text.Plain(owner.Name)
}
