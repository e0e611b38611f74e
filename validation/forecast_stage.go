package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A stage is where a container stands, as far as it decides when a change takes effect.
type stage int

const (
	running         stage = iota
	waiting               // to start, or to start again
	initializing          // a plain init container that is running
	startingUp            // a sidecar that is running but has not passed its startup probe
	finishedForNow        // it runs again only if the pod starts over
	finishedForGood       // nothing runs it again
)

// A nodeView reads a pod's status as its kubelet would. A pod with no status is taken to be running.
type nodeView struct {
	pod                    *corev1.Pod
	statuses, initStatuses map[string]*corev1.ContainerStatus
	// restartsAll is set if a rule can start every container over, even under the policy Never.
	restartsAll bool
	// remakesSandbox is set if a lost sandbox is made again, which reruns the init containers.
	remakesSandbox bool
}

func newNodeView(pod *corev1.Pod) nodeView {
	node := nodeView{
		pod:          pod,
		statuses:     statusesByName(pod.Status.ContainerStatuses),
		initStatuses: statusesByName(pod.Status.InitContainerStatuses),
		restartsAll:  hasRestartAllRule(&pod.Spec),
	}
	node.remakesSandbox = pod.Spec.RestartPolicy != corev1.RestartPolicyNever &&
		slices.ContainsFunc(pod.Spec.Containers, func(container corev1.Container) bool {
			now := node.container(&container)
			return now == running || now == waiting
		})
	return node
}

func (n nodeView) container(container *corev1.Container) stage {
	return n.byStatus(container, n.statuses[container.Name])
}

func (n nodeView) initContainer(container *corev1.Container) stage {
	status := n.initStatuses[container.Name]
	now := n.byStatus(container, status)
	if isSidecar(container) {
		if now == running && status != nil && status.Started != nil && !*status.Started {
			return startingUp
		}
		return now
	}

	succeeded := status == nil && now == running ||
		status != nil && status.State.Terminated != nil && status.State.Terminated.ExitCode == 0
	switch {
	case succeeded && (n.restartsAll || n.remakesSandbox):
		return finishedForNow
	case succeeded, now == finishedForNow: // One that fails, and is not tried again, ends the pod.
		return finishedForGood
	case now == running:
		return initializing
	default:
		return now
	}
}

func (n nodeView) byStatus(container *corev1.Container, status *corev1.ContainerStatus) stage {
	switch {
	case status == nil && n.pod.Status.Phase == "", status != nil && status.State.Running != nil:
		return running
	case status == nil, status.State.Terminated == nil, restartsAfter(&n.pod.Spec, container, status.State.Terminated.ExitCode):
		return waiting
	case n.restartsAll:
		return finishedForNow
	default:
		return finishedForGood
	}
}
