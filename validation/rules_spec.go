package validation

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

// checkSpec judges an update to the pod itself. Each rule owns a subtree, and puts the old
// value back in rest once it has judged it. Whatever still differs then is immutable.
func checkSpec(r *reporter, oldPod, newPod *corev1.Pod) {
	old, new := &oldPod.Spec, &newPod.Spec
	if diff.Equal(old, new) {
		return
	}
	path := field.NewPath("spec")
	rest := *new

	rest.InitContainers = checkImages(r, path.Child("initContainers"), old.InitContainers, new.InitContainers)
	rest.Containers = checkImages(r, path.Child("containers"), old.Containers, new.Containers)

	checkDeadline(r, path.Child("activeDeadlineSeconds"), old.ActiveDeadlineSeconds, new.ActiveDeadlineSeconds)
	rest.ActiveDeadlineSeconds = old.ActiveDeadlineSeconds

	checkTolerations(r, path.Child("tolerations"), old.Tolerations, new.Tolerations)
	rest.Tolerations = old.Tolerations

	checkSchedulingGates(r, path.Child("schedulingGates"), old.SchedulingGates, new.SchedulingGates)
	rest.SchedulingGates = old.SchedulingGates

	if len(old.SchedulingGates) > 0 {
		checkNodeSelector(r, path.Child("nodeSelector"), old.NodeSelector, new.NodeSelector)
		rest.NodeSelector = old.NodeSelector
		rest.Affinity = checkAffinity(r, path.Child("affinity"), old.Affinity, new.Affinity)
	}

	if repairsGracePeriod(old.TerminationGracePeriodSeconds, new.TerminationGracePeriodSeconds) {
		rest.TerminationGracePeriodSeconds = old.TerminationGracePeriodSeconds
	}

	var remedy func(diff.Change) string
	for change := range diff.Changes(path, old, &rest) {
		if remedy == nil {
			remedy = specRemedies(oldPod, newPod)
		}
		r.immutable(rule{"spec-immutable", remedy(change)}, change)
	}
}

// checkImages returns new with the old images, matched by position as Kubernetes matches them.
func checkImages(r *reporter, path *field.Path, old, new []corev1.Container) []corev1.Container {
	if len(old) != len(new) {
		return new
	}
	rest := slices.Clone(new)
	for i := range new {
		if new[i].Image != old[i].Image {
			checkImage(r, path.Index(i).Child("image"), new[i].Image)
			rest[i].Image = old[i].Image
		}
	}
	return rest
}

func checkDeadline(r *reporter, path *field.Path, old, new *int64) {
	if diff.Equal(old, new) {
		return
	}
	broken := rule{"deadline", "keep or lower the deadline; for more time, " + r.elsewhere("the new deadline")}
	switch {
	case new == nil:
		r.forbid(broken, path, "removed, but a deadline can only be lowered")
	case *new < 1 || *new > math.MaxInt32:
		r.invalid(rule{broken.id, remedyFixValue}, path, fmt.Sprintf("must be between 1 and %d", math.MaxInt32))
	case old != nil && *new > *old:
		r.forbid(broken, path, fmt.Sprintf("raised from %d to %d, but a deadline can only be lowered", *old, *new))
	}
}

// repairsGracePeriod covers pods stored before negative periods were refused.
func repairsGracePeriod(old, new *int64) bool {
	return old != nil && new != nil && *old < 0 && *new == 1
}
