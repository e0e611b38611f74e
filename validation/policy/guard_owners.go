package policy

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
)

// ownersGuard reads metadata.ownerReferences.
//
// Naming an owner that does not exist has the garbage collector delete the pod, and dropping
// the real one lets the pod outlive its workload.
func ownersGuard() guard {
	return guard{
		name:      "owners",
		on:        []validation.Subresource{validation.Main},
		condition: differs("POD.metadata.?ownerReferences"),
		find: func(oldPod, newPod *corev1.Pod, report func(change)) {
			old, new := oldPod.OwnerReferences, newPod.OwnerReferences
			if diff.Equal(&old, &new) {
				return
			}
			found := false
			fire := func(owner metav1.OwnerReference, how string) {
				found = true
				report(change{
					field:  "metadata.ownerReferences",
					match:  owner.Kind,
					reason: "owner " + describeOwner(owner) + " is " + how + ", and owners decide when the pod is deleted",
					remedy: "leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan",
				})
			}

			stored, kept := ownersByID(old), ownersByID(new)
			for _, owner := range old {
				if kept[idOf(owner)] == nil {
					fire(owner, "removed")
				}
			}
			for _, owner := range new {
				if before := stored[idOf(owner)]; before == nil {
					fire(owner, "added")
				} else if !diff.Equal(before, &owner) {
					fire(owner, "changed")
				}
			}
			if !found {
				for _, owner := range new {
					fire(owner, "reordered or repeated")
				}
			}
		},
	}
}

// ownerID has the kind in it, so that an exemption for one kind cannot rewrite an owner of another.
type ownerID struct {
	kind string
	uid  types.UID
}

func idOf(owner metav1.OwnerReference) ownerID { return ownerID{owner.Kind, owner.UID} }

func ownersByID(owners []metav1.OwnerReference) map[ownerID]*metav1.OwnerReference {
	byID := map[ownerID]*metav1.OwnerReference{}
	for i := range owners {
		byID[idOf(owners[i])] = &owners[i]
	}
	return byID
}
