package policy

import (
	"sync"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

// identityLabels are those by which workload controllers know their pods.
func identityLabels() []string {
	return []string{
		"apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index",
		"batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name",
		"pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name",
	}
}

// identityLabelsGuard: without these a pod leaves its workload and keeps running, or passes for
// another revision.
func identityLabelsGuard() guard {
	const remedy = "leave this label to the controller; for a fresh pod, "
	keys := identityLabels()
	return guard{
		name:  "identity-labels",
		on:    []validation.Subresource{validation.Main, validation.Status},
		reads: []string{"metadata.labels"},
		keys:  keys,
		find: func(e edit, report func(change)) {
			replace := sync.OnceValue(func() string { return workload.Replace(e.old) })
			for _, key := range keys {
				if entryChanged(e.old.Labels, e.new.Labels, key) {
					report(e.labelChange(key, ", and the pod's controller knows it by this label", remedy+replace()))
				}
			}
		},
		cel: guardCEL{
			sign:    labelsChanged,
			changed: "size(" + changedAmong("labels", keys) + ") > 0",
			keys:    changedAmong("labels", keys),
			subject: "'label ' + key",
			remedy:  remedy + "delete this one",
		},
		examples: []example{
			{name: "removed", change: removeLabel("pod-template-hash"), fires: []string{"pod-template-hash"}},
			{name: "changed", change: setLabel("pod-template-hash", "def"), fires: []string{"pod-template-hash"}},
			{name: "added, empty, through status", on: validation.Status, change: setLabel("job-name", ""), fires: []string{"job-name"}},
			{name: "another label", change: setLabel("tier", "front")},
		},
	}
}

func entryChanged(old, new map[string]string, key string) bool {
	before, stored := old[key]
	after, kept := new[key]
	return before != after || stored != kept
}
