package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

func (e *Effect) forecastContainers(u Update) {
	old, new := u.old, u.new
	if u.subresource == EphemeralContainers {
		for _, i := range diff.NewDebugContainers(&old.Spec, &new.Spec) {
			e.Starts = append(e.Starts, new.Spec.EphemeralContainers[i].Name)
		}
		return
	}
	node := newNodeView(old)
	for i, before := range diff.Containers(old.Spec.InitContainers, new.Spec.InitContainers) {
		after := &new.Spec.InitContainers[i]
		e.forecastContainer(u, before, after, node.initContainer(before))
	}
	for i, before := range diff.Containers(old.Spec.Containers, new.Spec.Containers) {
		after := &new.Spec.Containers[i]
		e.forecastContainer(u, before, after, node.container(before))
	}
	e.ResizesPod = u.subresource == Resize &&
		(!diff.Equal(old.Spec.Resources, new.Spec.Resources) || !diff.Equal(&old.Spec.Volumes, &new.Spec.Volumes))
}

func (e *Effect) forecastContainer(u Update, before, after *corev1.Container, now stage) {
	var resized []corev1.ResourceName
	if u.subresource == Resize {
		resized = resizedResources(u, before, after)
	}
	newImage := before.Image != after.Image
	restarts := newImage || restartsOnResize(before, resized)
	switch {
	case !newImage && len(resized) == 0, now == finishedForGood:
	case now == finishedForNow:
		e.NextStart = append(e.NextStart, after.Name)
		e.finished++
	case now == waiting, now == initializing && newImage:
		e.NextStart = append(e.NextStart, after.Name)
	case restarts:
		if now == startingUp {
			e.RestartsAfterStartup = append(e.RestartsAfterStartup, after.Name)
		} else {
			e.Restarts = append(e.Restarts, after.Name)
		}
		e.MayRestartPod = e.MayRestartPod || canRestartAll(*before)
	case now == startingUp:
		e.ResizesAfterStartup = append(e.ResizesAfterStartup, after.Name)
	default:
		e.Resizes = append(e.Resizes, after.Name)
	}
}

func resizedResources(u Update, old, new *corev1.Container) []corev1.ResourceName {
	return slices.DeleteFunc(resizable(), func(name corev1.ResourceName) bool {
		return old.Resources.Requests[name].Equal(new.Resources.Requests[name]) &&
			effectiveLimit(u.old, old, name).Equal(effectiveLimit(u.new, new, name))
	})
}

// effectiveLimit falls back on the pod's limit, as the container's cgroup does.
func effectiveLimit(pod *corev1.Pod, container *corev1.Container, name corev1.ResourceName) resource.Quantity {
	limit := container.Resources.Limits[name]
	if limit.IsZero() && pod.Spec.Resources != nil {
		return pod.Spec.Resources.Limits[name]
	}
	return limit
}

func restartsOnResize(container *corev1.Container, resized []corev1.ResourceName) bool {
	return slices.ContainsFunc(container.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
		return policy.RestartPolicy == corev1.RestartContainer && slices.Contains(resized, policy.ResourceName)
	})
}
