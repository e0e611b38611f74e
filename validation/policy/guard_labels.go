package policy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// identityLabelsGuard reads the labels by which workload controllers know their pods.
//
// Without them a pod leaves its workload and keeps running, or passes for another revision.
func identityLabelsGuard() guard {
	keys := identityLabels()
	return guard{
		name:      "identity-labels",
		on:        []validation.Subresource{validation.Main, validation.Status},
		condition: celList(keys) + ".exists(key,\n  " + differs("POD.metadata.?labels[?key]") + ")",
		find: func(old, new *corev1.Pod, report func(change)) {
			for _, key := range diff.Keys(old.Labels, new.Labels) {
				if slices.Contains(keys, key) {
					report(labelChange(old, new, key, ", and the pod's controller knows it by this label",
						"leave this label to the controller; to replace the pod, delete it or run kubectl rollout restart"))
				}
			}
		},
	}
}

// labelsGuard reads every other label.
//
// Labels put a pod behind a Service and inside or outside a NetworkPolicy.
func labelsGuard() guard {
	identity := identityLabels()
	return guard{
		name: "labels",
		on:   []validation.Subresource{validation.Main, validation.Status},
		// The size test keeps the expression within the API server's cost limit.
		condition: differs("POD.metadata.?labels") + " && [object, oldObject].exists(pod,\n" +
			"  size(pod.metadata.?labels.orValue({})) > 1000 ||\n" +
			"  pod.metadata.?labels.orValue({}).exists(key, " + differs("POD.metadata.?labels[?key]") + " &&\n" +
			"    !(key in " + celList(identity) + ")))",
		find: func(old, new *corev1.Pod, report func(change)) {
			for _, key := range diff.Keys(old.Labels, new.Labels) {
				if !slices.Contains(identity, key) {
					report(labelChange(old, new, key, ", which can change the Services and network policies that select the pod",
						throughOwner(old, "the new labels")))
				}
			}
		},
	}
}

func identityLabels() []string {
	return []string{
		"pod-template-hash", "controller-revision-hash", "pod-template-generation",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index",
		"batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/job-completion-index",
		"controller-uid", "job-name",
	}
}

func labelChange(old, new *corev1.Pod, key, consequence, remedy string) change {
	before, stored := old.Labels[key]
	after, kept := new.Labels[key]
	var how string
	switch {
	case !stored:
		how = "set to " + text.Quote(after)
	case !kept:
		how = "removed (it was " + text.Quote(before) + ")"
	default:
		how = "changed from " + text.Quote(before) + " to " + text.Quote(after)
	}
	return change{field: "metadata.labels[" + text.Plain(key) + "]", match: key, reason: how + consequence, remedy: remedy}
}
