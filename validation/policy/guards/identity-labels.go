package guards

import (
	"sync"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

// identityKeys are the labels by which workload controllers know their pods.
func identityKeys() []string {
	return []string{
		"apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index",
		"batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name",
		"pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name",
	}
}

// Without its identity labels a pod leaves its workload and keeps running, or passes for another revision.
func identityLabels() guard.Guard {
	const remedy = "leave this label to the controller; for a fresh pod, "
	keys := identityKeys()
	return guard.Guard{
		Name:    "identity-labels",
		On:      []validation.Subresource{validation.Main, validation.Status},
		Reads:   []string{"metadata.labels"},
		AllKeys: keys,
		Remedy:  remedy + "delete this one",
		Find: func(e guard.Edit) (changes []guard.Change) {
			replace := sync.OnceValue(func() string { return workload.Replace(e.Old) })
			for _, key := range keys {
				if entryChanged(e.Old.Labels, e.New.Labels, key) {
					changes = append(changes, labelChange(e, key, ", and the pod's controller knows it by this label", remedy+replace()))
				}
			}
			return changes
		},
	}
}
