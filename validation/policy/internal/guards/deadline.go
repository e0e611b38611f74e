package guards

import (
	"fmt"

	"github.com/stillpod/stillpod/validation"
)

// A deadline ends a pod without the right to delete it, and past any disruption budget.
func deadline() Guard {
	const remedy = "to stop the pod, evict or delete it"
	return Guard{
		Name:    "deadline",
		On:      []validation.Subresource{validation.Main},
		AllKeys: []string{""},
		Remedy:  remedy,
		Find: func(e Edit) []Change {
			old, new := e.Old.Spec.ActiveDeadlineSeconds, e.New.Spec.ActiveDeadlineSeconds
			if new == nil || old != nil && *new >= *old {
				return nil
			}
			how := fmt.Sprintf("set to %d", *new)
			if old != nil {
				how = fmt.Sprintf("lowered from %d to %d", *old, *new)
			}
			return []Change{{Field: "spec.activeDeadlineSeconds", Reason: how + ", which ends the pod whatever its disruption budget says", Remedy: remedy}}
		},
	}
}
