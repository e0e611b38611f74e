package guards

import (
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// pods/dynamic can add, remove and swap containers, and nobody knows what a later subresource can.
// The other guards on the spec pair containers by position, so this one stands in for them all.
func dynamic() Guard {
	return Guard{
		Name:   "dynamic",
		On:     []validation.Subresource{validation.Dynamic},
		Remedy: "put the change in the pod's workload, or recreate the pod",
		Find: func(e Edit) []Change {
			if diff.Identical(&e.Old.Spec, &e.New.Spec) {
				return nil
			}
			return []Change{{
				Field: "spec", Key: string(e.Subresource),
				Reason: "changed through pods/" + text.Plain(string(e.Subresource)) + ", outside any rollout", Remedy: throughOwner(e, "the change")(),
			}}
		},
	}
}
