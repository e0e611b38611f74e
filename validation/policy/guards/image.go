package guards

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// A swapped image runs other code with the pod's identity, while its workload still reports the old one.
func image() guard.Guard {
	return guard.Guard{
		Name:   "image",
		On:     []validation.Subresource{validation.Main},
		Reads:  []string{"spec.containers.name", "spec.containers.image", "spec.initContainers.name", "spec.initContainers.image"},
		Remedy: "put the new image in the pod's workload, or recreate the pod",
		Find: func(e guard.Edit) (changes []guard.Change) {
			remedy := throughOwner(e, "the new image")
			eachContainer(e, func(path string, before, after *corev1.Container) {
				switch {
				case before.Image == after.Image:
				case tooManyContainers(e):
					changes = tooLong("spec.containers")
				default:
					changes = append(changes, guard.Change{
						Field: path + ".image",
						Key:   after.Image,
						Reason: "container " + text.Quote(after.Name) + " goes from " + text.Quote(before.Image) +
							" to " + text.Quote(after.Image) + " outside any rollout",
						Remedy: remedy(),
					})
				}
			})
			return changes
		},
	}
}
