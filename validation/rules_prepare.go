package validation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// prepare returns the pod that the API server would go on to validate. Each endpoint takes
// only its own part of the request. Preparing a prepared pod changes nothing.
func prepare(subresource Subresource, old, sent *corev1.Pod) *corev1.Pod {
	pod := *old
	switch subresource {
	case Main:
		pod.ObjectMeta, pod.Spec = sent.ObjectMeta, sent.Spec
		pod.Spec.Resources = refillPodResources(subresource, old.Spec.Resources, &pod.Spec)
	case Status:
		pod.ObjectMeta, pod.Status = sent.ObjectMeta, sent.Status
		pod.OwnerReferences, pod.DeletionTimestamp = old.OwnerReferences, old.DeletionTimestamp
		restoreStatus(&old.Status, &pod.Status)
	case Resize:
		pod.ObjectMeta = metadataForSpecSubresource(old, sent)
		pod.Spec.Containers = takeResources(old.Spec.Containers, sent.Spec.Containers)
		pod.Spec.InitContainers = takeResources(old.Spec.InitContainers, sent.Spec.InitContainers)
		pod.Spec.Volumes, pod.Spec.Resources = sent.Spec.Volumes, sent.Spec.Resources
		pod.Spec.Resources = refillPodResources(subresource, old.Spec.Resources, &pod.Spec)
	case EphemeralContainers:
		pod.ObjectMeta = metadataForSpecSubresource(old, sent)
		pod.Spec.EphemeralContainers = sent.Spec.EphemeralContainers
	default: // It may take anything.
		pod = *sent
	}
	restoreMetadata(&old.ObjectMeta, &pod.ObjectMeta)
	return &pod
}

func metadataForSpecSubresource(old, sent *corev1.Pod) metav1.ObjectMeta {
	meta := sent.ObjectMeta
	metav1.ResetObjectMetaForStatus(&meta, &old.ObjectMeta)
	return meta
}

func restoreMetadata(old, new *metav1.ObjectMeta) {
	new.Namespace = cmp.Or(new.Namespace, old.Namespace)
	new.UID = cmp.Or(new.UID, old.UID)
	new.ResourceVersion = cmp.Or(new.ResourceVersion, old.ResourceVersion)
	new.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, new.DeletionTimestamp)
	new.DeletionGracePeriodSeconds = cmp.Or(new.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
	if !old.CreationTimestamp.IsZero() {
		new.CreationTimestamp = old.CreationTimestamp
	}
}

func restoreStatus(old, new *corev1.PodStatus) {
	new.QOSClass = cmp.Or(new.QOSClass, old.QOSClass)
	new.ObservedGeneration = cmp.Or(new.ObservedGeneration, old.ObservedGeneration)
	new.ExtendedResourceClaimStatus = cmp.Or(new.ExtendedResourceClaimStatus, old.ExtendedResourceClaimStatus)
	if new.ResourceClaimStatuses == nil {
		new.ResourceClaimStatuses = old.ResourceClaimStatuses
	}
	if new.NodeAllocatableResourceClaimStatuses == nil {
		new.NodeAllocatableResourceClaimStatuses = old.NodeAllocatableResourceClaimStatuses
	}
	new.Conditions = restoreConditionGenerations(old.Conditions, new.Conditions)
}

// restoreConditionGenerations pairs the conditions of each type in order.
func restoreConditionGenerations(old, sent []corev1.PodCondition) []corev1.PodCondition {
	generations := map[corev1.PodConditionType][]int64{}
	for _, condition := range old {
		generations[condition.Type] = append(generations[condition.Type], condition.ObservedGeneration)
	}
	conditions := slices.Clone(sent)
	for i, condition := range conditions {
		if stored := generations[condition.Type]; len(stored) > 0 {
			conditions[i].ObservedGeneration = cmp.Or(condition.ObservedGeneration, stored[0])
			generations[condition.Type] = stored[1:]
		}
	}
	return conditions
}

// takeResources leaves a list with other containers as it was sent, for the rules to refuse.
func takeResources(old, sent []corev1.Container) []corev1.Container {
	if !sameNames(old, sent) {
		return sent
	}
	containers := slices.Clone(old)
	for i := range containers {
		containers[i].Resources, containers[i].ResizePolicy = sent[i].Resources, sent[i].ResizePolicy
	}
	return containers
}
