package policy

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// resizeGuard: a pod that grows in place takes capacity that its workload never asked for.
func resizeGuard() guard {
	keys := []string{"cpu", "memory"}
	return guard{
		name: "resize",
		on:   []validation.Subresource{validation.Resize},
		reads: []string{
			"spec.resources", "spec.containers.name", "spec.containers.resources", "spec.initContainers.name", "spec.initContainers.resources",
		},
		keys: keys,
		find: func(e edit, report func(change)) {
			remedy := e.throughOwner("the new resources")
			compare := func(path, whose string, before, after *corev1.ResourceRequirements) {
				for _, key := range keys {
					fire := func(list, from, to string) {
						report(change{
							field:  fmt.Sprintf("%s.resources.%s[%s]", path, list, key),
							key:    key,
							reason: fmt.Sprintf("grows from %s to %s for %s", from, to, whose),
							remedy: remedy(),
						})
					}
					name := corev1.ResourceName(key)
					if from, to := before.Requests[name], after.Requests[name]; to.Cmp(from) > 0 {
						fire("requests", from.String(), to.String())
					}
					// No limit, or one of zero, is unlimited: a first limit shrinks, and zero grows.
					from := before.Limits[name]
					switch to, kept := after.Limits[name]; {
					case !kept, from.IsZero():
					case to.IsZero():
						fire("limits", from.String(), "0 (unlimited)")
					case to.Cmp(from) > 0:
						fire("limits", from.String(), to.String())
					}
				}
			}
			eachContainer(e, func(path string, before, after *corev1.Container) {
				compare(path, "container "+text.Quote(after.Name), &before.Resources, &after.Resources)
			})
			none := &corev1.ResourceRequirements{}
			compare("spec", "the pod", cmp.Or(e.old.Spec.Resources, none), cmp.Or(e.new.Spec.Resources, none))
		},
		cel: guardCEL{
			sign:    sentTo(validation.Resize),
			changed: differs("POD.spec.containers", "POD.spec.?initContainers", "POD.spec.?resources"),
			keys:    withLongLoops(resizeKeys(keys)),
			subject: "key + ' grows'",
			remedy:  "put the new resources in the pod's workload, or recreate the pod",
		},
		examples: resizeExamples(),
	}
}

func resizeKeys(keys []string) string {
	// A pair is a container, or the pod's spec, before and after. Quantities have no static type.
	pairs := "new.transformList(i, c, " + longLoop + "c.?resources != old[i].?resources, [dyn(old[i]), dyn(c)]) + [[dyn(oldObject.spec), dyn(object.spec)]]"
	amounts := func(list, test string) string {
		return let("amounts", "pair.map(side, quantity(side.?resources.?"+list+"[?key].orValue('0')))", test)
	}
	const grows = "amounts[1].isGreaterThan(amounts[0])"
	return letBoth(allContainers, let("pairs", pairs, celList(keys)+".filter(key, pairs.exists(pair,"+indented(
		amounts("requests", grows)+" ||\n"+
			amounts("limits", "amounts[0] != quantity('0') && (amounts[1] == quantity('0') || "+grows+")"))+"))"))
}

func resizeExamples() []example {
	const on = validation.Resize
	requests := func(cpu, memory string) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Requests = cpuAndMemory(cpu, memory) }
	}
	limits := func(cpu, memory string) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Limits = cpuAndMemory(cpu, memory) }
	}
	ofPod := func(cpu string) func(*corev1.Pod) {
		return func(pod *corev1.Pod) {
			pod.Spec.Resources = &corev1.ResourceRequirements{Requests: cpuAndMemory(cpu, "3Gi"), Limits: cpuAndMemory("4", "4Gi")}
		}
	}
	return []example{
		{name: "one request grows, and one shrinks", on: on, change: requests("101m", "512Mi"), fires: []string{"cpu"}},
		{name: "one limit grows, and one shrinks", on: on, change: limits("500m", "3Gi"), fires: []string{"memory"}},
		{name: "a limit of zero is none", on: on, given: requests("0", "1Gi"), change: limits("0", "2Gi"), fires: []string{"cpu"}},
		{
			name: "a sidecar's first request", on: on, fires: []string{"cpu", "memory"},
			change: func(pod *corev1.Pod) { pod.Spec.InitContainers[0].Resources.Requests = cpuAndMemory("1m", "1Mi") },
		},
		{name: "the pod's own request", on: on, given: ofPod("1"), change: ofPod("2"), fires: []string{"cpu"}},
		{name: "respelt", on: on, change: requests("100m", "1073741824")},
		{name: "a first limit", on: on, change: func(pod *corev1.Pod) {
			pod.Spec.Containers[1].Resources = corev1.ResourceRequirements{Requests: cpuAndMemory("0", "0"), Limits: cpuAndMemory("1", "1Gi")}
		}},
	}
}
