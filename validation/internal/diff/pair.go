package diff

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Containers pairs two lists by name. It yields the position of each new container that is in both, and the old one.
func Containers(old, new []corev1.Container) iter.Seq2[int, *corev1.Container] {
	return func(yield func(int, *corev1.Container) bool) {
		stored := ContainersByName(old)
		for i := range new {
			before := stored[new[i].Name]
			if i < len(old) && old[i].Name == new[i].Name {
				before = &old[i] // in case the name repeats
			}
			if before != nil && !yield(i, before) {
				return
			}
		}
	}
}

func ContainersByName(containers []corev1.Container) map[string]*corev1.Container {
	byName := make(map[string]*corev1.Container, len(containers))
	for i := range containers {
		byName[containers[i].Name] = &containers[i]
	}
	return byName
}

// Keys returns, sorted, the keys that were added, changed or removed.
func Keys(old, new map[string]string) []string {
	var keys []string
	for key, value := range new {
		if stored, present := old[key]; !present || stored != value {
			keys = append(keys, key)
		}
	}
	for key := range old {
		if _, present := new[key]; !present {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// NewDebugContainers returns the positions of the ephemeral containers that only the new spec has.
func NewDebugContainers(old, new *corev1.PodSpec) (added []int) {
	stored := map[string]bool{}
	for _, container := range old.EphemeralContainers {
		stored[container.Name] = true
	}
	for i, container := range new.EphemeralContainers {
		if !stored[container.Name] {
			added = append(added, i)
		}
	}
	return added
}

// Writable returns the parts of a pod that an update of its metadata or spec can change.
func Writable(pod *corev1.Pod) *corev1.Pod {
	return &corev1.Pod{Spec: pod.Spec, ObjectMeta: metav1.ObjectMeta{
		GenerateName: pod.GenerateName, Labels: pod.Labels, Annotations: pod.Annotations,
		OwnerReferences: pod.OwnerReferences, Finalizers: pod.Finalizers,
	}}
}
