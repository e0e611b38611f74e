package policy

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const guardLabels = "labels"

// labelsGuard: labels put a pod behind a Service, inside or outside a NetworkPolicy, and in its
// workload. It has those that are neither identity labels nor frozen.
func labelsGuard() guard {
	const freeze = "; to refuse this for a selector label, list it under frozen in the policy"
	identity := identityLabels()
	return guard{
		name:    guardLabels,
		on:      []validation.Subresource{validation.Main, validation.Status},
		reads:   []string{"metadata.labels"},
		notKeys: identity,
		find: func(e edit, report func(change)) {
			remedy := e.throughOwner("the new labels")
			controller := sync.OnceValue(func() *metav1.OwnerReference { return metav1.GetControllerOfNoCopy(e.old) })
			for _, key := range diff.Keys(e.old.Labels, e.new.Labels) {
				switch _, stored := e.old.Labels[key]; {
				case slices.Contains(identity, key), e.frozen.labels.Has(key):
				case stored && controller() != nil:
					report(e.labelChange(key, ", which takes the pod out of its "+text.Plain(controller().Kind)+
						", a Service or a network policy that selects on it", remedy()+freeze))
				default:
					report(e.labelChange(key, ", which can change the Services and network policies that select the pod", remedy()))
				}
			}
		},
		cel: guardCEL{
			sign:    labelsChanged,
			keys:    changedKeys("labels", "!key.matches(FROZEN_LABELS) && !(key in "+celList(identity)+")"),
			subject: "'label ' + key",
			remedy:  "put labels in the pod's workload, since changing one can take the pod out of its ReplicaSet or Service" + freeze,
		},
		examples: []example{
			{name: "added, empty", change: setLabel("tier", ""), fires: []string{"tier"}},
			{name: "changed through status", on: validation.Status, change: setLabel("app", "db"), fires: []string{"app"}},
			{name: "all removed", change: func(pod *corev1.Pod) { pod.Labels = nil }, fires: []string{"app"}},
			{name: "an identity label", change: setLabel("pod-template-hash", "def")},
			{name: "a frozen label", change: setLabel("pinned", "no")},
		},
	}
}

func (e edit) labelChange(key, consequence, remedy string) change {
	before, stored := e.old.Labels[key]
	after, kept := e.new.Labels[key]
	var how string
	switch {
	case !stored:
		how = "set to " + text.Quote(after)
	case !kept:
		how = "removed (it was " + text.Quote(before) + ")"
	default:
		how = "changed from " + text.Quote(before) + " to " + text.Quote(after)
	}
	return change{field: "metadata.labels[" + text.Plain(key) + "]", key: key, reason: how + consequence, remedy: remedy}
}
