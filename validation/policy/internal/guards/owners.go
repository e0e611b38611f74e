package guards

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const ownersRemedy = "leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan"

// Naming an owner that does not exist has the garbage collector delete the pod, and dropping the
// real one lets the pod outlive its workload.
func owners() guard.Guard {
	return guard.Guard{
		Name:   "owners",
		On:     []validation.Subresource{validation.Main, validation.Dynamic},
		Remedy: ownersRemedy,
		Find:   findOwners,
	}
}

func findOwners(e guard.Edit) (changes []guard.Change) {
	const field = "metadata.ownerReferences"
	old, new := e.Old.OwnerReferences, e.New.OwnerReferences
	if diff.Equal(&old, &new) {
		return nil
	} else if max(len(old), len(new)) > limit.ListEntries {
		return tooLong(field)
	}
	fire := func(owner metav1.OwnerReference, how string) {
		changes = append(changes, guard.Change{
			Field:  field,
			Key:    owner.Kind,
			Reason: "owner " + text.Plain(owner.Kind) + " " + text.Plain(owner.Name) + " is " + how + ", and owners decide when the pod is deleted",
			Remedy: ownersRemedy,
		})
	}
	stored, kept := setOfOwners(old), setOfOwners(new)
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
	if changes == nil {
		for _, owner := range new {
			fire(owner, "reordered or repeated")
		}
	}
	return changes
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

type ownerSet struct {
	ids    map[ownerID]bool
	wholes map[ownerValue]bool
}

func setOfOwners(references []metav1.OwnerReference) ownerSet {
	set := ownerSet{map[ownerID]bool{}, map[ownerValue]bool{}}
	for _, reference := range references {
		whole := wholeOwner(reference)
		set.ids[whole.ownerID], set.wholes[whole] = true, true
	}
	return set
}
