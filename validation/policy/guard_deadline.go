package policy

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

// deadlineGuard reads spec.activeDeadlineSeconds.
//
// A deadline ends a pod without the right to delete it, and past any disruption budget.
func deadlineGuard() guard {
	return guard{
		name:      "deadline",
		on:        []validation.Subresource{validation.Main},
		condition: differs("POD.spec.?activeDeadlineSeconds"),
		find: func(oldPod, newPod *corev1.Pod, report func(change)) {
			old, new := oldPod.Spec.ActiveDeadlineSeconds, newPod.Spec.ActiveDeadlineSeconds
			if new == nil || old != nil && *new >= *old {
				return
			}
			how := fmt.Sprintf("set to %d", *new)
			if old != nil {
				how = fmt.Sprintf("lowered from %d to %d", *old, *new)
			}
			report(change{
				field:  "spec.activeDeadlineSeconds",
				reason: how + ", which ends the pod whatever its disruption budget says",
				remedy: "to stop the pod, evict or delete it",
			})
		},
	}
}
