package guards

import (
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Labels put a pod behind a Service, inside or outside a NetworkPolicy, and in its workload. This
// guard has those that are neither identity labels nor frozen.
func labels() Guard {
	const exempt = "; to take just this pod out, ask for an exemption from this guard"
	identity := identityKeys()
	return Guard{
		Name:         "labels",
		On:           onMetadata(),
		KeysOfOthers: identity,
		Remedy:       "put labels in the pod's workload, since changing one can take the pod out of its ReplicaSet or Service" + exempt,
		Find: func(e Edit) (changes []Change) {
			keys, withinLimits := changedKeys(e.Old.Labels, e.New.Labels)
			if !withinLimits {
				return tooLong("metadata.labels")
			}
			remedy := throughOwner(e, "the new labels")
			controller := sync.OnceValue(func() *metav1.OwnerReference { return metav1.GetControllerOfNoCopy(e.Old) })
			for _, key := range keys {
				switch _, stored := e.Old.Labels[key]; {
				case slices.Contains(identity, key), e.Frozen.Labels.Has(key):
				case stored && controller() != nil:
					changes = append(changes, labelChange(e, key, ", which takes the pod out of its "+text.Plain(controller().Kind)+
						", a Service or a network policy that selects on it", remedy()+exempt))
				default:
					changes = append(changes, labelChange(e, key, ", which can change the Services and network policies that select the pod", remedy()))
				}
			}
			return changes
		},
	}
}
