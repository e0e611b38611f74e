package validation

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/text"
)

func checkQOSClass(r *reporter, path *field.Path, old, new *corev1.Pod) {
	before := []corev1.PodQOSClass{old.Status.QOSClass}
	if old.Status.QOSClass == "" {
		before = qosClasses(&old.Spec)
	}
	after := qosClasses(&new.Spec)
	if !slices.ContainsFunc(after, func(class corev1.PodQOSClass) bool { return slices.Contains(before, class) }) {
		r.forbid(rule{"qos-class", qosRemedy(old, before[0], after[0])}, path,
			fmt.Sprintf("the QoS class would change from %s to %s", text.Plain(string(before[0])), after[0]))
	}
}

// qosClasses returns the class under each supported release. They disagree only about
// pod-level resources.
func qosClasses(spec *corev1.PodSpec) []corev1.PodQOSClass {
	var ofContainers []corev1.ResourceRequirements
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		ofContainers = append(ofContainers, container.Resources)
	}
	pod := spec.Resources
	switch {
	case pod == nil, hasOnlyPIDs(pod):
		return []corev1.PodQOSClass{qosClass(ofContainers...)}
	case len(pod.Requests)+len(pod.Limits) == 0:
		// Only 1.37 ignores an empty block.
		return []corev1.PodQOSClass{qosClass(ofContainers...), corev1.PodQOSBestEffort}
	}
	// Only 1.37 fills in limits.
	withLimits := pod.DeepCopy()
	implied := impliedPodLimits(spec, pod.Requests)
	for _, name := range resizable() {
		fill(&withLimits.Limits, name, implied)
	}
	return []corev1.PodQOSClass{qosClass(*pod), qosClass(*withLimits)}
}

// hasOnlyPIDs is true of a limit that 1.38 has added, and that does not count towards the class.
func hasOnlyPIDs(pod *corev1.ResourceRequirements) bool {
	_, limited := pod.Limits["pids"]
	return limited && len(pod.Requests)+len(pod.Limits) == 1
}

func qosClass(all ...corev1.ResourceRequirements) corev1.PodQOSClass {
	anySet, allGuaranteed := false, true
	for _, requirements := range all {
		for _, name := range resizable() {
			request, limit := requirements.Requests[name], requirements.Limits[name]
			anySet = anySet || !request.IsZero() || !limit.IsZero()
			allGuaranteed = allGuaranteed && !limit.IsZero() && request.Equal(limit)
		}
	}
	switch {
	case !anySet:
		return corev1.PodQOSBestEffort
	case allGuaranteed:
		return corev1.PodQOSGuaranteed
	default:
		return corev1.PodQOSBurstable
	}
}
