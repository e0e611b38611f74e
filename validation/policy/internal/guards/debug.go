package guards

import (
	"strconv"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// A debug container runs any image inside the pod's network, and can mount its volumes.
func debug() Guard {
	const remedy = "debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts"
	return Guard{
		Name:   "debug",
		On:     []validation.Subresource{validation.EphemeralContainers},
		Remedy: remedy,
		Find: func(e Edit) (changes []Change) {
			old, new := e.Old.Spec.EphemeralContainers, e.New.Spec.EphemeralContainers
			if len(new) > limit.ListEntries && len(new) != len(old) {
				return tooLong("spec.ephemeralContainers")
			}
			for _, i := range diff.NewDebugContainers(&e.Old.Spec, &e.New.Spec) {
				changes = append(changes, Change{
					Field:  "spec.ephemeralContainers[" + strconv.Itoa(i) + "]",
					Key:    new[i].Image,
					Reason: "debug container " + text.Quote(new[i].Name) + " runs " + text.Quote(new[i].Image) + " inside the live pod",
					Remedy: remedy,
				})
			}
			return changes
		},
	}
}
