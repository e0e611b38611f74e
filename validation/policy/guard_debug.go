package policy

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// debugGuard reads spec.ephemeralContainers.
//
// A debug container runs any image inside the pod's network, and can mount its volumes.
func debugGuard() guard {
	return guard{
		name:      "debug",
		on:        []validation.Subresource{validation.EphemeralContainers},
		condition: differs("size(POD.spec.?ephemeralContainers.orValue([]))"),
		find: func(old, new *corev1.Pod, report func(change)) {
			stored := map[string]bool{}
			for _, container := range old.Spec.EphemeralContainers {
				stored[container.Name] = true
			}
			for i, container := range new.Spec.EphemeralContainers {
				if !stored[container.Name] {
					report(change{
						field:  "spec.ephemeralContainers[" + strconv.Itoa(i) + "]",
						match:  container.Image,
						reason: "debug container " + text.Quote(container.Name) + " runs " + text.Quote(container.Image) + " inside the live pod",
						remedy: "debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts",
					})
				}
			}
		},
	}
}
