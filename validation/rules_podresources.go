package validation

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

// refillPodResources returns the pod-level resources of spec, with what the API server fills
// in again when a client omits it.
func refillPodResources(subresource Subresource, old *corev1.ResourceRequirements, spec *corev1.PodSpec) *corev1.ResourceRequirements {
	if spec.Resources == nil {
		return old
	}
	if diff.Equal(old, spec.Resources) || len(spec.Resources.Requests)+len(spec.Resources.Limits) == 0 {
		return spec.Resources
	}
	var stored corev1.ResourceRequirements
	if old != nil {
		stored = *old
	}
	filled := spec.Resources.DeepCopy()

	containerLimits := sumOverContainers(spec, limitsOf)
	for name := range stored.Limits {
		if _, requested := filled.Requests[name]; isHugePages(name) && !requested {
			fill(&filled.Limits, name, containerLimits)
		}
	}
	containerRequests := sumOverContainers(spec, requestsOf)
	for _, name := range resizable() {
		if _, wasSet := stored.Requests[name]; wasSet || subresource == Resize && len(filled.Limits) > 0 {
			fill(&filled.Requests, name, containerRequests)
			fill(&filled.Requests, name, filled.Limits)
		}
	}
	for name := range stored.Requests {
		fill(&filled.Requests, name, filled.Limits)
	}
	if subresource == Resize {
		implied := impliedPodLimits(spec, filled.Requests)
		for name := range stored.Limits {
			fill(&filled.Limits, name, implied)
		}
	}
	return filled
}

// impliedPodLimits returns the limits that 1.37 gives a pod whose containers all have one.
func impliedPodLimits(spec *corev1.PodSpec, requests corev1.ResourceList) corev1.ResourceList {
	limits := sumOverContainers(spec, limitsOf)
	containers := slices.Concat(spec.InitContainers, spec.Containers)
	for name, limit := range limits {
		request, requested := requests[name]
		unlimited := slices.ContainsFunc(containers, func(container corev1.Container) bool {
			_, limited := container.Resources.Limits[name]
			return !limited
		})
		if !requested || unlimited {
			delete(limits, name)
		} else if request.Cmp(limit) > 0 {
			limits[name] = request
		}
	}
	return limits
}

// fill copies one entry unless list has it.
func fill(list *corev1.ResourceList, name corev1.ResourceName, from corev1.ResourceList) {
	value, available := from[name]
	if _, present := (*list)[name]; present || !available {
		return
	}
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[name] = value
}

func isHugePages(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}

func requestsOf(container *corev1.Container) corev1.ResourceList { return container.Resources.Requests }
func limitsOf(container *corev1.Container) corev1.ResourceList   { return container.Resources.Limits }

// sumOverContainers returns the most that runs at once: the containers with all sidecars, or
// one init container with the sidecars started before it.
func sumOverContainers(spec *corev1.PodSpec, listOf func(*corev1.Container) corev1.ResourceList) corev1.ResourceList {
	running, peak := corev1.ResourceList{}, corev1.ResourceList{}
	start := func(container *corev1.Container, keepsRunning bool) {
		for name, quantity := range listOf(container) {
			total := running[name].DeepCopy()
			total.Add(quantity)
			if keepsRunning {
				running[name] = total
			}
			if highest, seen := peak[name]; !seen || total.Cmp(highest) > 0 {
				peak[name] = total
			}
		}
	}
	for i := range spec.InitContainers {
		start(&spec.InitContainers[i], isSidecar(&spec.InitContainers[i]))
	}
	for i := range spec.Containers {
		start(&spec.Containers[i], true)
	}
	return peak
}

func checkPodCoversContainers(r *reporter, path *field.Path, spec *corev1.PodSpec) {
	if spec.Resources == nil {
		return
	}
	broken := rule{ruleResizeValue, "resize the pod-level resources and the containers together"}
	exceeds := func(quantity resource.Quantity, podLevel corev1.ResourceList, name corev1.ResourceName) (string, bool) {
		bound, bounded := podLevel[name]
		if !bounded || quantity.Cmp(bound) <= 0 {
			return "", false
		}
		return fmt.Sprintf("%s is above the pod's %s", &quantity, &bound), true
	}
	requests := sumOverContainers(spec, requestsOf)
	for _, name := range resizable() {
		if problem, over := exceeds(requests[name], spec.Resources.Requests, name); over {
			r.invalid(broken, path.Child("resources", "requests").Key(string(name)), "the containers' total of "+problem)
		}
		for i := range spec.Containers {
			if problem, over := exceeds(spec.Containers[i].Resources.Limits[name], spec.Resources.Limits, name); over {
				r.invalid(broken, path.Child("containers").Index(i).Child("resources", "limits").Key(string(name)), problem)
			}
		}
	}
}
