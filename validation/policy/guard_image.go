package policy

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const guardImage = "image"

// imageGuard: a swapped image runs other code with the pod's identity, while its workload still
// reports the old one.
func imageGuard() guard {
	swapped := func(test, value string) string {
		return withLongLoops(letBoth(allContainers, "new.transformList(i, c, "+longLoop+"c.image != old[i].image"+test+", "+value+")"))
	}
	return guard{
		name:  guardImage,
		on:    []validation.Subresource{validation.Main},
		reads: []string{"spec.containers.name", "spec.containers.image", "spec.initContainers.name", "spec.initContainers.image"},
		find: func(e edit, report func(change)) {
			remedy := e.throughOwner("the new image")
			eachContainer(e, func(path string, before, after *corev1.Container) {
				if before.Image != after.Image {
					report(change{
						field: path + ".image",
						key:   after.Image,
						reason: "container " + text.Quote(after.Name) + " goes from " + text.Quote(before.Image) +
							" to " + text.Quote(after.Image) + " outside any rollout",
						remedy: remedy(),
					})
				}
			})
		},
		cel: guardCEL{
			sign:    specChanged,
			changed: differs("POD.spec.containers", "POD.spec.?initContainers"),
			keys:    swapped("", "c.image"),
			subject: "'container ' + " + swapped(" && c.image == key", "c.name") + "[0] + ' goes to ' + key",
			remedy:  "put the new image in the pod's workload, or recreate the pod",
		},
		examples: []example{
			{name: "a container's", change: func(pod *corev1.Pod) { pod.Spec.Containers[1].Image = "proxy:2" }, fires: []string{"proxy:2"}},
			{name: "an init container's", change: func(pod *corev1.Pod) { pod.Spec.InitContainers[0].Image = "logs:2" }, fires: []string{"logs:2"}},
			{name: "to its neighbour's", change: func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "proxy:1" }, fires: []string{"proxy:1"}},
			{name: "a quantity respelt", change: func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Limits = cpuAndMemory("1", "2147483648") }},
		},
	}
}

// allContainers lines up by position between the pods of an accepted update.
const allContainers = "dyn(POD.spec.?initContainers.orValue([])) + dyn(POD.spec.containers)"

// eachContainer pairs containers by name, so that reordering them is left to the rules.
func eachContainer(e edit, visit func(path string, before, after *corev1.Container)) {
	pair := func(list string, old, new []corev1.Container) {
		stored := map[string]*corev1.Container{}
		for i := range old {
			stored[old[i].Name] = &old[i]
		}
		for i := range new {
			before := stored[new[i].Name]
			if i < len(old) && old[i].Name == new[i].Name {
				before = &old[i] // in case the name repeats
			}
			if before != nil {
				visit(list+"["+strconv.Itoa(i)+"]", before, &new[i])
			}
		}
	}
	pair("spec.initContainers", e.old.Spec.InitContainers, e.new.Spec.InitContainers)
	pair("spec.containers", e.old.Spec.Containers, e.new.Spec.Containers)
}
