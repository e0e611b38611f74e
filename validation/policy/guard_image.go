package policy

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// imageGuard reads spec.containers[*].image and spec.initContainers[*].image.
//
// A swapped image runs other code with the pod's identity, while its workload still reports
// the old one.
func imageGuard() guard {
	return guard{
		name:      "image",
		on:        []validation.Subresource{validation.Main},
		condition: "['containers', 'initContainers'].exists(list,\n  " + differs("POD.spec[?list].orValue([]).map(c, c.image)") + ")",
		find: func(old, new *corev1.Pod, report func(change)) {
			eachContainer(old, new, func(path string, before, after *corev1.Container) {
				if before.Image != after.Image {
					report(change{
						field: path + ".image",
						match: after.Image,
						reason: "container " + text.Quote(after.Name) + " goes from " + text.Quote(before.Image) +
							" to " + text.Quote(after.Image) + " outside any rollout",
						remedy: throughOwner(old, "the new image"),
					})
				}
			})
		},
	}
}

// eachContainer pairs containers by name, so that reordering them is left to the rules.
func eachContainer(old, new *corev1.Pod, visit func(path string, before, after *corev1.Container)) {
	pair := func(list string, old, new []corev1.Container) {
		stored := map[string]*corev1.Container{}
		for i := range old {
			stored[old[i].Name] = &old[i]
		}
		for i := range new {
			before := stored[new[i].Name]
			if i < len(old) && old[i].Name == new[i].Name {
				before = &old[i] // in case the name repeats
			}
			if before != nil {
				visit(list+"["+strconv.Itoa(i)+"]", before, &new[i])
			}
		}
	}
	pair("spec.initContainers", old.Spec.InitContainers, new.Spec.InitContainers)
	pair("spec.containers", old.Spec.Containers, new.Spec.Containers)
}
