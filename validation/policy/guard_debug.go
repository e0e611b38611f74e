package policy

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// debugGuard: a debug container runs any image inside the pod's network, and can mount its volumes.
func debugGuard() guard {
	const remedy = "debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts"
	return guard{
		name:  "debug",
		on:    []validation.Subresource{validation.EphemeralContainers},
		reads: []string{"spec.ephemeralContainers"},
		find: func(e edit, report func(change)) {
			stored := map[string]bool{}
			for _, container := range e.old.Spec.EphemeralContainers {
				stored[container.Name] = true
			}
			for i, container := range e.new.Spec.EphemeralContainers {
				if !stored[container.Name] {
					report(change{
						field:  "spec.ephemeralContainers[" + strconv.Itoa(i) + "]",
						key:    container.Image,
						reason: "debug container " + text.Quote(container.Name) + " runs " + text.Quote(container.Image) + " inside the live pod",
						remedy: remedy,
					})
				}
			}
		},
		cel: guardCEL{
			sign:    sentTo(validation.EphemeralContainers),
			changed: differs("POD.spec.?ephemeralContainers"),
			keys:    newDebugContainers("", "c.image"),
			subject: "'debug container ' + " + newDebugContainers(" && c.image == key", "c.name") + "[0] + ' runs ' + key",
			remedy:  remedy,
		},
		examples: debugExamples(),
	}
}

// newDebugContainers is a value for each container c that is added and passes any further test.
func newDebugContainers(test, value string) string {
	return let("stored", "oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})",
		"object.spec.ephemeralContainers.map(c, !(c.name in stored)"+test+", "+value+")")
}

func debugExamples() []example {
	const on = validation.EphemeralContainers
	add := func(names ...string) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			for _, name := range names {
				common := corev1.EphemeralContainerCommon{Name: name, Image: name + ":1"}
				pod.Spec.EphemeralContainers = slices.Insert(pod.Spec.EphemeralContainers, 0, corev1.EphemeralContainer{EphemeralContainerCommon: common})
			}
		}
	}
	return []example{
		{name: "the first", on: on, change: add("shell"), fires: []string{"shell:1"}},
		{name: "one ahead of another", on: on, given: add("shell"), change: add("trace"), fires: []string{"trace:1"}},
		{name: "reordered", on: on, given: add("shell", "trace"), change: func(pod *corev1.Pod) { slices.Reverse(pod.Spec.EphemeralContainers) }},
	}
}
