package policy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// ownersGuard: naming an owner that does not exist has the garbage collector delete the pod, and
// dropping the real one lets the pod outlive its workload.
func ownersGuard() guard {
	const remedy = "leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan"
	return guard{
		name:  "owners",
		on:    []validation.Subresource{validation.Main},
		reads: []string{"metadata.ownerReferences"},
		find: func(e edit, report func(change)) {
			old, new := e.old.OwnerReferences, e.new.OwnerReferences
			if diff.Equal(&old, &new) {
				return
			}
			found := false
			fire := func(owner metav1.OwnerReference, how string) {
				found = true
				report(change{
					field:  "metadata.ownerReferences",
					key:    owner.Kind,
					reason: "owner " + text.Plain(owner.Kind) + " " + text.Plain(owner.Name) + " is " + how + ", and owners decide when the pod is deleted",
					remedy: remedy,
				})
			}
			stored, kept := ownerSet(old), ownerSet(new)
			edited := map[ownerID]bool{}
			for _, owner := range new {
				if whole := wholeOwner(owner); !stored.wholes[whole] {
					edited[whole.ownerID] = true
				}
			}
			for _, owner := range old {
				if whole := wholeOwner(owner); !kept.wholes[whole] && !edited[whole.ownerID] {
					fire(owner, "removed")
				}
			}
			for _, owner := range new {
				switch whole := wholeOwner(owner); {
				case !stored.ids[whole.ownerID]:
					fire(owner, "added")
				case !stored.wholes[whole]:
					fire(owner, "changed")
				}
			}
			if !found {
				for _, owner := range new {
					fire(owner, "reordered or repeated")
				}
			}
		},
		cel: guardCEL{
			sign: differs("POD.metadata.?ownerReferences"),
			keys: letBoth("POD.metadata.?ownerReferences.orValue([])",
				let("edited", "old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))",
					"(size(edited) > 0 ? edited : new).map(owner, owner.kind)")),
			subject: "'an owner of kind ' + key",
			remedy:  remedy,
		},
		examples: ownersExamples(),
	}
}

// ownerID has the kind in it, so that an exemption for one kind cannot rewrite an owner of another.
type ownerID struct {
	kind string
	uid  types.UID
}

// ownerValue is a reference that == can compare.
type ownerValue struct {
	ownerID
	wire string
}

func wholeOwner(owner metav1.OwnerReference) ownerValue {
	wire, _ := owner.Marshal() // Strings and booleans cannot fail to.
	return ownerValue{ownerID{owner.Kind, owner.UID}, string(wire)}
}

type owners struct {
	ids    map[ownerID]bool
	wholes map[ownerValue]bool
}

func ownerSet(references []metav1.OwnerReference) owners {
	set := owners{map[ownerID]bool{}, map[ownerValue]bool{}}
	for _, reference := range references {
		whole := wholeOwner(reference)
		set.ids[whole.ownerID], set.wholes[whole] = true, true
	}
	return set
}

func ownersExamples() []example {
	addSecret := func(pod *corev1.Pod) {
		pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: "gone", UID: "2"})
	}
	return []example{
		{name: "added", change: addSecret, fires: []string{"Secret"}},
		{name: "removed", given: addSecret, change: func(pod *corev1.Pod) { pod.OwnerReferences = pod.OwnerReferences[1:] }, fires: []string{"ReplicaSet"}},
		{name: "no longer the controller", given: addSecret, change: func(pod *corev1.Pod) { pod.OwnerReferences[0].Controller = nil }, fires: []string{"ReplicaSet"}},
		{name: "of another kind", change: func(pod *corev1.Pod) { pod.OwnerReferences[0].Kind = "DaemonSet" }, fires: []string{"DaemonSet", "ReplicaSet"}},
		{name: "reordered", given: addSecret, change: func(pod *corev1.Pod) { slices.Reverse(pod.OwnerReferences) }, fires: []string{"ReplicaSet", "Secret"}},
		{name: "kept", change: setLabel("tier", "front")},
	}
}
