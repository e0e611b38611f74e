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
		stored := map[string]bool{}
		for _, container := range old.Spec.EphemeralContainers {
			stored[container.Name] = true
		}
		for _, container := range new.Spec.EphemeralContainers {
			if !stored[container.Name] {
				e.Starts = append(e.Starts, container.Name)
			}
		}
		return
	}
	e.forecastList(u, old.Spec.InitContainers, new.Spec.InitContainers, old.Status.InitContainerStatuses, true)
	e.forecastList(u, old.Spec.Containers, new.Spec.Containers, old.Status.ContainerStatuses, false)
	e.ResizesPod = u.subresource == Resize &&
		(!diff.Equal(old.Spec.Resources, new.Spec.Resources) || !diff.Equal(&old.Spec.Volumes, &new.Spec.Volumes))
}

func (e *Effect) forecastList(u Update, old, new []corev1.Container, statuses []corev1.ContainerStatus, initContainers bool) {
	stored, statusOf := containersByName(old), statusesByName(statuses)
	for i := range new {
		before, after := stored[new[i].Name], &new[i]
		if i < len(old) && old[i].Name == after.Name {
			before = &old[i] // in case the name repeats
		} else if before == nil {
			continue
		}
		var resized []corev1.ResourceName
		if u.subresource == Resize {
			resized = resizedResources(u, before, after)
		}
		newImage := before.Image != after.Image
		if !newImage && len(resized) == 0 {
			continue
		}

		runsOnce := initContainers && !isSidecar(before)
		status := statusOf[after.Name]
		if status == nil {
			status = &corev1.ContainerStatus{}
			if u.old.Status.Phase == "" && !runsOnce {
				status.State.Running = &corev1.ContainerStateRunning{}
			}
		}
		// The kubelet leaves a sidecar alone until its startup probe has passed.
		starting := initContainers && status.Started != nil && !*status.Started

		switch exit := status.State.Terminated; {
		case exit != nil && (runsOnce && exit.ExitCode == 0 || !restartsAfter(&u.old.Spec, before, exit.ExitCode)):
			// It will not run again.
		case status.State.Running == nil, newImage && (runsOnce || starting):
			e.NextStart = append(e.NextStart, after.Name)
		case newImage, restartsOnResize(before, resized):
			e.Restarts = append(e.Restarts, after.Name)
		default:
			e.Resizes = append(e.Resizes, after.Name)
		}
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
