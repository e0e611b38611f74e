package guards

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const ownersRemedy = "leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan"

// Naming an owner that does not exist has the garbage collector delete the pod, and dropping the
// real one lets the pod outlive its workload.
func owners() Guard {
	return Guard{
		Name:   "owners",
		On:     []validation.Subresource{validation.Main, validation.Dynamic},
		Remedy: ownersRemedy,
		Find:   findOwners,
	}
}

func findOwners(e Edit) (changes []Change) {
	const field = "metadata.ownerReferences"
	old, new := e.Old.OwnerReferences, e.New.OwnerReferences
	if diff.Equal(&old, &new) {
		return nil
	} else if max(len(old), len(new)) > limit.ListEntries {
		return tooLong(field)
	}
	fire := func(owner metav1.OwnerReference, how string) {
		changes = append(changes, Change{
			Field:  field,
			Key:    owner.Kind,
			Reason: "owner " + text.Plain(owner.Kind) + " " + text.Plain(owner.Name) + " is " + how + ", and owners decide when the pod is deleted",
			Remedy: ownersRemedy,
		})
	}
	written := slices.DeleteFunc(slices.Clone(new), func(owner metav1.OwnerReference) bool { return hasReference(old, owner) })
	for _, owner := range old {
		if !hasReference(new, owner) && !namesOwner(written, owner) {
			fire(owner, "removed")
		}
	}
	for _, owner := range written {
		if namesOwner(old, owner) {
			fire(owner, "changed")
		} else {
			fire(owner, "added")
		}
	}
	if changes == nil {
		for _, owner := range new {
			fire(owner, "reordered or repeated")
		}
	}
	return changes
}

func hasReference(list []metav1.OwnerReference, owner metav1.OwnerReference) bool {
	return slices.ContainsFunc(list, func(other metav1.OwnerReference) bool { return diff.Equal(&other, &owner) })
}

// namesOwner goes by the kind too, so that an exemption for one kind cannot rewrite an owner of another.
func namesOwner(list []metav1.OwnerReference, owner metav1.OwnerReference) bool {
	return slices.ContainsFunc(list, func(other metav1.OwnerReference) bool { return other.Kind == owner.Kind && other.UID == owner.UID })
}
