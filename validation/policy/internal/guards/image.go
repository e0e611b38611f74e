package guards

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

// A swapped image runs other code with the pod's identity, while its workload still reports the old one.
func image() Guard {
	return Guard{
		Name:   "image",
		On:     []validation.Subresource{validation.Main},
		Remedy: "put the new image in the pod's workload, or delete the pod if that has it already",
		Find: func(e Edit) (changes []Change) {
			remedy := sync.OnceValue(func() string { return workload.AdviceOrUndo(e.Old, "the new image") })
			eachContainer(e, func(path string, before, after *corev1.Container) {
				switch {
				case before.Image == after.Image:
				case tooManyContainers(e):
					changes = tooLong("spec.containers")
				default:
					changes = append(changes, Change{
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
