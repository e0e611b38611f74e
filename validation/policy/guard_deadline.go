package policy

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

// deadlineGuard: a deadline ends a pod without the right to delete it, and past any disruption budget.
func deadlineGuard() guard {
	const remedy = "to stop the pod, evict or delete it"
	deadline := func(seconds int64) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.Spec.ActiveDeadlineSeconds = &seconds }
	}
	noKey := []string{""}
	return guard{
		name:  "deadline",
		on:    []validation.Subresource{validation.Main},
		reads: []string{"spec.activeDeadlineSeconds"},
		keys:  noKey,
		find: func(e edit, report func(change)) {
			old, new := e.old.Spec.ActiveDeadlineSeconds, e.new.Spec.ActiveDeadlineSeconds
			if new == nil || old != nil && *new >= *old {
				return
			}
			how := fmt.Sprintf("set to %d", *new)
			if old != nil {
				how = fmt.Sprintf("lowered from %d to %d", *old, *new)
			}
			report(change{field: "spec.activeDeadlineSeconds", reason: how + ", which ends the pod whatever its disruption budget says", remedy: remedy})
		},
		cel: guardCEL{
			sign: specChanged,
			// Kubernetes accepts no change to it but these two.
			changed: differs("POD.spec.?activeDeadlineSeconds"),
			keys:    celList(noKey),
			subject: "'activeDeadlineSeconds is set or lowered'",
			remedy:  remedy,
		},
		examples: []example{
			{name: "set", change: deadline(600), fires: noKey},
			{name: "lowered", given: deadline(600), change: deadline(599), fires: noKey},
			{name: "kept", given: deadline(600), change: setLabel("tier", "front")},
		},
	}
}
