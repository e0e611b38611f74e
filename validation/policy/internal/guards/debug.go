package guards

import (
	"strconv"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// A debug container runs any image inside the pod's network, and can mount its volumes.
func debug() guard.Guard {
	const remedy = "debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts"
	return guard.Guard{
		Name:   "debug",
		On:     []validation.Subresource{validation.EphemeralContainers},
		Remedy: remedy,
		Find: func(e guard.Edit) (changes []guard.Change) {
			old, new := e.Old.Spec.EphemeralContainers, e.New.Spec.EphemeralContainers
			if len(new) > limit.ListEntries && len(new) != len(old) {
				return tooLong("spec.ephemeralContainers")
			}
			stored := map[string]bool{}
			for _, container := range old {
				stored[container.Name] = true
			}
			for i, container := range new {
				if !stored[container.Name] {
					changes = append(changes, guard.Change{
						Field:  "spec.ephemeralContainers[" + strconv.Itoa(i) + "]",
						Key:    container.Image,
						Reason: "debug container " + text.Quote(container.Name) + " runs " + text.Quote(container.Image) + " inside the live pod",
						Remedy: remedy,
					})
				}
			}
			return changes
		},
	}
}
