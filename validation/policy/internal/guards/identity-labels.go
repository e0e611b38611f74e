package guards

import (
	"slices"
	"sync"

	batchv1 "k8s.io/api/batch/v1"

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

// Without its identity a pod leaves its workload and keeps running, or passes for another revision or index.
func identityLabels() Guard {
	const remedy = "leave this key to the controller; for a fresh pod, "
	labels := identityKeys()
	// Of Kubernetes' controllers, only that of Jobs writes annotations on a pod and later reads them.
	annotations := []string{batchv1.JobCompletionIndexAnnotation, batchv1.JobIndexFailureCountAnnotation, batchv1.JobIndexIgnoredFailureCountAnnotation}
	return Guard{
		Name:           "identity-labels",
		On:             onMetadata(),
		AllKeys:        slices.Compact(slices.Sorted(slices.Values(slices.Concat(labels, annotations)))),
		LabelKeys:      labels,
		AnnotationKeys: annotations,
		Remedy:         remedy + "delete this one",
		Find: func(e Edit) (changes []Change) {
			replace := sync.OnceValue(func() string { return remedy + workload.Replace(e.Old) })
			for _, key := range labels {
				if entryChanged(e.Old.Labels, e.New.Labels, key) {
					changes = append(changes, labelChange(e, key, ", and the pod's controller knows it by this label", replace()))
				}
			}
			for _, key := range annotations {
				if entryChanged(e.Old.Annotations, e.New.Annotations, key) {
					changes = append(changes, annotationChange(e, key, ", and the pod's Job goes by this annotation", replace()))
				}
			}
			return changes
		},
	}
}
