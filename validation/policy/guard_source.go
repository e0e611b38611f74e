package policy

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

// sourceAnnotationsGuard reads the annotations in which the kubelet records where a pod came from.
//
// The kubelet keeps its own copies, but other tools read them to tell static pods from the rest.
func sourceAnnotationsGuard() guard {
	keys := []string{"kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"}
	return guard{
		name:      "source-annotations",
		on:        []validation.Subresource{validation.Main, validation.Status},
		condition: celList(keys) + ".exists(key,\n  " + differs("POD.metadata.?annotations[?key]") + ")",
		find: func(old, new *corev1.Pod, report func(change)) {
			for _, key := range keys {
				before, stored := old.Annotations[key]
				if after, kept := new.Annotations[key]; before != after || stored != kept {
					report(change{
						field:  "metadata.annotations[" + key + "]",
						match:  key,
						reason: "edited, which misleads tools about where the pod came from",
						remedy: "leave this annotation to the kubelet",
					})
				}
			}
		},
	}
}
