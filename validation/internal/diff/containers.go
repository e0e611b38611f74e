package diff

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
)

// Containers pairs two lists by name. It yields the position of each new container that is in both, and the old one.
func Containers(old, new []corev1.Container) iter.Seq2[int, *corev1.Container] {
	return func(yield func(int, *corev1.Container) bool) {
		stored := map[string]*corev1.Container{}
		for i := range old {
			stored[old[i].Name] = &old[i]
		}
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
