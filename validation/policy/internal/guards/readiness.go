package guards

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// A pod that is marked Ready gets a Service's traffic, and one that is marked Succeeded completes
// its Job. The pod's own node never gets here.
func readiness() Guard {
	const remedy = "leave this to the kubelet; to hold a pod back, give it a readiness gate and set that gate's own condition"
	keys := []string{"phase", "Ready", "ContainersReady", "Initialized", "PodReadyToStartContainers"}
	return Guard{
		Name:    "readiness",
		On:      []validation.Subresource{validation.Status},
		AllKeys: keys,
		Remedy:  remedy,
		Find: func(e Edit) (changes []Change) {
			const byAnother = " by someone other than the pod's node"
			old, new := &e.Old.Status, &e.New.Status
			conditionsChanged := !diff.Equal(&old.Conditions, &new.Conditions)
			if conditionsChanged && max(len(old.Conditions), len(new.Conditions)) > limit.ListEntries {
				return tooLong("status.conditions")
			}
			if old.Phase != new.Phase {
				reason := "changed from " + text.Quote(string(old.Phase)) + " to " + text.Quote(string(new.Phase)) + byAnother
				changes = append(changes, Change{Field: "status.phase", Key: "phase", Reason: reason, Remedy: remedy})
			}
			for _, key := range keys[1:] {
				if conditionsChanged && !slices.Equal(statusesOf(key, old), statusesOf(key, new)) {
					changes = append(changes, Change{Field: "status.conditions[" + key + "]", Key: key, Reason: "changed" + byAnother, Remedy: remedy})
				}
			}
			return changes
		},
	}
}

// statusesOf has them all, in order, since Kubernetes lets a condition's type repeat.
func statusesOf(conditionType string, status *corev1.PodStatus) (statuses []corev1.ConditionStatus) {
	for _, condition := range status.Conditions {
		if string(condition.Type) == conditionType {
			statuses = append(statuses, condition.Status)
		}
	}
	return statuses
}
