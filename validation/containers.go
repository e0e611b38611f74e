package validation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func sameNames(old, new []corev1.Container) bool {
	return slices.EqualFunc(old, new, func(a, b corev1.Container) bool { return a.Name == b.Name })
}

func statusesByName(statuses []corev1.ContainerStatus) map[string]*corev1.ContainerStatus {
	byName := make(map[string]*corev1.ContainerStatus, len(statuses))
	for i := range statuses {
		byName[statuses[i].Name] = &statuses[i]
	}
	return byName
}

// isSidecar applies to init containers.
func isSidecar(container *corev1.Container) bool {
	return container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

func isMirror(pod *corev1.Pod) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}

func hasFinished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// checkImage asks no more than Kubernetes, which leaves an image's syntax to the node.
func checkImage(r *reporter, path *field.Path, image string) {
	if image == "" || image != strings.TrimSpace(image) {
		r.invalid(rule{"image-value", remedyFixValue}, path, "must name an image, with no space around it")
	}
}
