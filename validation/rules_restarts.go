package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// checkTerminatedContainers lets a container leave the terminated state only if it would be restarted.
func checkTerminatedContainers(r *reporter, path *field.Path, old *corev1.Pod, new *corev1.PodStatus) {
	restartsAll := hasRestartAllRule(&old.Spec)
	restartable := func(containers []corev1.Container) func(string, int32) bool {
		byName := diff.ContainersByName(containers)
		return func(name string, exitCode int32) bool {
			// A container's own policy can also forbid a restart, but not on 1.34 with default gates.
			return restartsAll || policyRestarts(old.Spec.RestartPolicy, exitCode) ||
				byName[name] != nil && restartsAfter(&old.Spec, byName[name], exitCode)
		}
	}
	checkRevived(r, path.Child("initContainerStatuses"), old.Status.InitContainerStatuses, new.InitContainerStatuses, restartable(old.Spec.InitContainers))
	checkRevived(r, path.Child("containerStatuses"), old.Status.ContainerStatuses, new.ContainerStatuses, restartable(old.Spec.Containers))
	checkRevived(r, path.Child("ephemeralContainerStatuses"), old.Status.EphemeralContainerStatuses, new.EphemeralContainerStatuses,
		func(string, int32) bool { return false })
}

func checkRevived(r *reporter, path *field.Path, old, new []corev1.ContainerStatus, restartable func(name string, exitCode int32) bool) {
	if diff.Equal(&old, &new) {
		return
	}
	finished := map[string]bool{}
	for _, status := range old {
		if exit := status.State.Terminated; exit != nil && !restartable(status.Name, exit.ExitCode) {
			finished[status.Name] = true
		}
	}
	for i, status := range new {
		if finished[status.Name] && status.State.Terminated == nil {
			r.forbid(rule{"container-revived", "keep the terminated state; only a new pod runs the container again"}, path.Index(i).Child("state"),
				"container "+text.Quote(status.Name)+" has ended for good")
		}
		// Where a name repeats, Kubernetes can stop at its first entry.
		delete(finished, status.Name)
	}
}

func hasRestartAllRule(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.InitContainers, canRestartAll) || slices.ContainsFunc(spec.Containers, canRestartAll)
}

func canRestartAll(container corev1.Container) bool {
	return slices.ContainsFunc(container.RestartPolicyRules, func(rule corev1.ContainerRestartRule) bool {
		return rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers
	})
}

// restartsAfter consults the container's exit-code rules, then its policy, then the pod's.
func restartsAfter(pod *corev1.PodSpec, container *corev1.Container, exitCode int32) bool {
	if container.RestartPolicy == nil {
		return policyRestarts(pod.RestartPolicy, exitCode)
	}
	for _, rule := range container.RestartPolicyRules {
		// Every action that a rule can have is a restart.
		if codes := rule.ExitCodes; codes != nil &&
			slices.Contains(codes.Values, exitCode) == (codes.Operator == corev1.ContainerRestartRuleOnExitCodesOpIn) {
			return true
		}
	}
	return policyRestarts(corev1.RestartPolicy(*container.RestartPolicy), exitCode)
}

func policyRestarts(policy corev1.RestartPolicy, exitCode int32) bool {
	return policy != corev1.RestartPolicyNever && (policy != corev1.RestartPolicyOnFailure || exitCode != 0)
}
