package podedit

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// typicalEdits returns edits that reflection would not guess, most of them legal.
func typicalEdits(pod *corev1.Pod) []Edit {
	edits := slices.Concat(metadataEdits(), tolerationEdits(), resizeEdits())
	for _, addition := range additions() {
		edits = append(edits, addition.Edit)
	}
	usual := []string{
		"metadata.labels", "metadata.finalizers", "metadata.ownerReferences cleared", "metadata.ownerReferences[0].controller",
		"spec.containers[0].image =", "spec.initContainers[0].image =", "spec.activeDeadlineSeconds", "spec.schedulingGates ",
		"spec.tolerations ", "spec.tolerations[0].tolerationSeconds", "spec.nodeSelector", "spec.resources cleared",
		"spec.resources.requests cleared", "spec.ephemeralContainers swaps",
		"status.phase", "status.podIP ", "status.podIPs ", "status.hostIP ", "status.conditions ", "status.conditions[0].status",
		"status.containerStatuses ", "status.containerStatuses[0].ready", "status.containerStatuses[0].allocatedResources",
		"status.containerStatuses[0].resources cleared", "status.containerStatuses[1].state cleared",
		"status.initContainerStatuses[1].state cleared", "status.allocatedResources[cpu]",
	}
	for _, edit := range everyField(pod) {
		if slices.ContainsFunc(usual, func(prefix string) bool { return strings.HasPrefix(edit.Name, prefix) }) {
			edits = append(edits, edit)
		}
	}
	return edits
}

func metadataEdits() []Edit {
	var edits []Edit
	for _, entry := range [][2]string{
		{"example.com/note", "changed"}, {"Example.COM/Note", "any case"}, {"kubernetes.io/config.source", "http"},
		{"kubernetes.io/config.seen", ""}, {corev1.MirrorPodAnnotationKey, "def"},
		{corev1.PodDeletionCost, "-100"}, {corev1.PodDeletionCost, "+1"}, {corev1.PodDeletionCost, "007"}, {corev1.PodDeletionCost, "3000000000"},
		{corev1.SeccompPodAnnotationKey, "localhost/profile"}, {corev1.SeccompPodAnnotationKey, "localhost/../profile"},
		{corev1.SeccompContainerAnnotationKeyPrefix + "app", "strict"},
		{corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + "app", "unconfined"},
		{corev1.TolerationsAnnotationKey, `[{"key": "a", "operator": "Exists"}]`}, {corev1.TolerationsAnnotationKey, `[{"operator": "Equal"}]`},
	} {
		edits = append(edits, Edit{fmt.Sprintf("metadata.annotations[%s] = %q", entry[0], entry[1]), func(pod *corev1.Pod) {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, entry[0], entry[1])
		}})
	}
	for _, name := range []string{"example.com/hold", "kubernetes", metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents} {
		edits = append(edits, Edit{"metadata.finalizers gains " + name, func(pod *corev1.Pod) { pod.Finalizers = append(pod.Finalizers, name) }})
	}
	return append(edits, Edit{"metadata.labels[controller-revision-hash] set", func(pod *corev1.Pod) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, "controller-revision-hash", "abc")
	}})
}

func tolerationEdits() []Edit {
	exists, noExecute := corev1.TolerationOpExists, corev1.TaintEffectNoExecute
	var edits []Edit
	for i, toleration := range []corev1.Toleration{
		{Operator: exists},
		{Key: "gpu", Operator: exists, Effect: corev1.TaintEffectNoSchedule},
		{Key: "level", Operator: corev1.TolerationOpGt, Value: "5", Effect: noExecute},
		{Key: "level", Operator: corev1.TolerationOpLt, Value: "05"},
		{Key: corev1.TaintNodeUnreachable, Operator: exists, Effect: noExecute},
		{Key: corev1.TaintNodeUnreachable, Operator: exists, Effect: noExecute, TolerationSeconds: new(int64(300))},
		{Key: corev1.TaintNodeNotReady, Operator: exists, Effect: noExecute, TolerationSeconds: new(int64(10))},
		{Key: corev1.TaintNodeNotReady, Operator: exists, Effect: noExecute, TolerationSeconds: new(int64(900))},
	} {
		edits = append(edits, Edit{fmt.Sprintf("spec.tolerations gains number %d", i), func(pod *corev1.Pod) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, *toleration.DeepCopy())
		}})
	}
	return edits
}

func resizeEdits() []Edit {
	ofContainer := func(containers []corev1.Container, i int) *corev1.ResourceRequirements {
		if i >= len(containers) {
			return &corev1.ResourceRequirements{}
		}
		return &containers[i].Resources
	}
	var edits []Edit
	for _, place := range []struct {
		path string
		find func(*corev1.PodSpec) *corev1.ResourceRequirements
	}{
		{"spec.containers[0]", func(spec *corev1.PodSpec) *corev1.ResourceRequirements { return ofContainer(spec.Containers, 0) }},
		{"spec.containers[1]", func(spec *corev1.PodSpec) *corev1.ResourceRequirements { return ofContainer(spec.Containers, 1) }},
		{"spec.initContainers[0]", func(spec *corev1.PodSpec) *corev1.ResourceRequirements { return ofContainer(spec.InitContainers, 0) }},
		{"spec.initContainers[1]", func(spec *corev1.PodSpec) *corev1.ResourceRequirements { return ofContainer(spec.InitContainers, 1) }},
		{"spec", func(spec *corev1.PodSpec) *corev1.ResourceRequirements {
			if spec.Resources == nil {
				spec.Resources = &corev1.ResourceRequirements{}
			}
			return spec.Resources
		}},
	} {
		for _, size := range [][3]string{
			{"cpu", "100m", ""}, {"cpu", "", "3"}, {"cpu", "", "0"}, {"cpu", "750m", "750m"}, {"cpu", "3", "4"},
			{"memory", "100Mi", ""}, {"memory", "", "4Gi"}, {"memory", "2Gi", "2Gi"},
		} {
			edits = append(edits, Edit{fmt.Sprintf("%s.resources request and limit = %q", place.path, size), func(pod *corev1.Pod) {
				resources := place.find(&pod.Spec)
				setQuantity(&resources.Requests, size[0], size[1])
				setQuantity(&resources.Limits, size[0], size[2])
			}})
		}
	}
	return edits
}

func setQuantity(list *corev1.ResourceList, name, value string) {
	if value == "" {
		return
	}
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[corev1.ResourceName(name)] = resource.MustParse(value)
}
