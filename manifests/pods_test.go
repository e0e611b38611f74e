package manifests

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

type change = func(*corev1.Pod)

func edited(pod *corev1.Pod, changes ...change) *corev1.Pod {
	pod = pod.DeepCopy()
	all(changes...)(pod)
	return pod
}

func all(changes ...change) change {
	return func(pod *corev1.Pod) {
		for _, change := range changes {
			if change != nil {
				change(pod)
			}
		}
	}
}

func numbered(prefix string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(prefix, i))
	}
	return names
}

func setImage(image string) change {
	return func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = image }
}

// containers gives the pod so many, all with one image and one request.
func containers(count int, image string) change {
	return func(pod *corev1.Pod) {
		pod.Spec.InitContainers, pod.Spec.Containers = nil, nil
		for _, name := range numbered("c", count) {
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: name, Image: image, Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{"cpu": resource.MustParse("1")},
			}})
		}
	}
}

func shrink(count int) change {
	return func(pod *corev1.Pod) {
		for i := range count {
			pod.Spec.Containers[i].Resources.Requests["cpu"] = resource.MustParse("1m")
		}
	}
}

func debuggers(count int) change {
	return func(pod *corev1.Pod) {
		pod.Spec.EphemeralContainers = nil
		for _, name := range numbered("d", count) {
			pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers, corev1.EphemeralContainer{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: name, Image: "tools:1"}})
		}
	}
}

func owners(count int, name string) change {
	return func(pod *corev1.Pod) {
		pod.OwnerReferences = nil
		for _, uid := range numbered(name, count) {
			pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: name, UID: types.UID(uid)})
		}
	}
}

func entries(prefix string, count int, value string) map[string]string {
	all := map[string]string{}
	for _, key := range numbered(prefix, count) {
		all[key] = value
	}
	return all
}

func withLabels(prefix string, count int) change {
	return func(pod *corev1.Pod) { pod.Labels = entries(prefix, count, strings.Repeat("v", 63)) }
}

func relabel(prefix string, count int) change {
	return func(pod *corev1.Pod) {
		for _, key := range numbered(prefix, count) {
			pod.Labels[key] = strings.Repeat("w", 63)
		}
	}
}

func withAnnotations(prefix string, count int, value string) change {
	return func(pod *corev1.Pod) { pod.Annotations = entries(prefix, count, value) }
}

func tolerate(prefix string, count int, operator corev1.TolerationOperator, effect corev1.TaintEffect) change {
	return func(pod *corev1.Pod) {
		for _, key := range numbered(prefix, count) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: key, Operator: operator, Effect: effect})
		}
	}
}

func reverseTolerations(pod *corev1.Pod) { slices.Reverse(pod.Spec.Tolerations) }

func emptyStatuses(count int) change {
	return func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, make([]corev1.ContainerStatus, count)...)
	}
}

// statuses gives the pod one for each name, each with three lists of so many resources.
func statuses(names []string, resources int) change {
	return func(pod *corev1.Pod) {
		amounts := corev1.ResourceList{}
		for _, name := range numbered("r", resources) {
			amounts[corev1.ResourceName(name)] = resource.MustParse("1234567890123456789012345678901m")
		}
		pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses = nil, nil
		for _, name := range names {
			pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
				Name: name, AllocatedResources: amounts, Resources: &corev1.ResourceRequirements{Requests: amounts, Limits: amounts},
			})
		}
	}
}

func reverseStatuses(pod *corev1.Pod) { slices.Reverse(pod.Status.ContainerStatuses) }

func becomeReady(pod *corev1.Pod) { pod.Status.ContainerStatuses[0].Ready = true }

func volumes(count int, size string) change {
	return func(pod *corev1.Pod) {
		pod.Spec.Volumes = nil
		for _, name := range numbered("v", count) {
			inMemory := &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory, SizeLimit: new(resource.MustParse(size))}
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: inMemory}})
		}
	}
}

func finalizers(count int) change {
	return func(pod *corev1.Pod) { pod.Finalizers = numbered("example.com/f", count) }
}

func conditions(count int) change {
	return func(pod *corev1.Pod) {
		pod.Status.Conditions = slices.Repeat([]corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}, count)
	}
}
