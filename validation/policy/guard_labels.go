package policy

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// identityLabelsGuard reads the labels by which workload controllers know their pods.
//
// Without them a pod leaves its workload and keeps running, or passes for another revision.
func identityLabelsGuard() guard {
	return labelGuard("identity-labels", true, ", and the pod's controller knows it by this label",
		func(*corev1.Pod) string {
			return "leave this label to the controller; to replace the pod, delete it or run kubectl rollout restart"
		})
}

// labelsGuard reads every other label.
//
// Labels put a pod behind a Service and inside or outside a NetworkPolicy.
func labelsGuard() guard {
	return labelGuard("labels", false, ", which can change the Services and network policies that select the pod",
		func(pod *corev1.Pod) string { return throughOwner(pod, "the new labels") })
}

func labelGuard(name string, identity bool, consequence string, remedy func(*corev1.Pod) string) guard {
	return guard{
		name: name,
		on:   []validation.Subresource{validation.Main, validation.Status},
		find: func(old, new *corev1.Pod, report func(change)) {
			for _, key := range diff.Keys(old.Labels, new.Labels) {
				if isIdentityLabel(key) == identity {
					report(change{
						field:  "metadata.labels[" + text.Plain(key) + "]",
						match:  key,
						reason: describeLabelChange(old.Labels, new.Labels, key) + consequence,
						remedy: remedy(old),
					})
				}
			}
		},
	}
}

func isIdentityLabel(key string) bool {
	switch key {
	case "pod-template-hash", "controller-revision-hash", "pod-template-generation",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index",
		"batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name", "batch.kubernetes.io/job-completion-index",
		"controller-uid", "job-name":
		return true
	default:
		return false
	}
}

func describeLabelChange(old, new map[string]string, key string) string {
	before, stored := old[key]
	after, kept := new[key]
	switch {
	case !stored:
		return "set to " + text.Quote(after)
	case !kept:
		return "removed (it was " + text.Quote(before) + ")"
	default:
		return "changed from " + text.Quote(before) + " to " + text.Quote(after)
	}
}
