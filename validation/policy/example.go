package policy

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
)

// An example is an update that Kubernetes accepts. Tests put each through its guard's Go, through
// the server's decoder, and through the guard's CEL in a real API server.
type example struct {
	name string
	on   validation.Subresource
	// given makes the stored pod out of examplePod, and change makes the update out of that.
	given, change func(*corev1.Pod)
	// fires lists the keys that the guard reports. An example with none passes.
	fires []string
}

// exampleFrozen is what the profile freezes in every example.
func exampleFrozen() frozenSpec {
	return frozenSpec{Labels: &[]string{"pinned", "pinned.example.com/*"}, Annotations: &[]string{"devices.example.com/*"}}
}

func (e example) pods() (old, new *corev1.Pod) {
	old = examplePod()
	if e.given != nil {
		e.given(old)
	}
	new = old.DeepCopy()
	e.change(new)
	return old, new
}

func examplePod() *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: "web", Namespace: "shop",
			Labels:          map[string]string{"app": "web", "pinned": "yes", "pod-template-hash": "abc"},
			Annotations:     map[string]string{"note": "a"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "web-abc", UID: "1", Controller: new(true)}},
		},
		Spec: corev1.PodSpec{
			NodeName:       "node-1",
			InitContainers: []corev1.Container{{Name: "logs", Image: "logs:1", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}},
			Containers: []corev1.Container{
				{Name: "app", Image: "web:1", Resources: corev1.ResourceRequirements{Requests: cpuAndMemory("100m", "1Gi"), Limits: cpuAndMemory("1", "2Gi")}},
				{Name: "proxy", Image: "proxy:1"},
			},
		},
		Status: corev1.PodStatus{
			QOSClass: corev1.PodQOSBurstable,
			PodIP:    "10.244.0.5", PodIPs: []corev1.PodIP{{IP: "10.244.0.5"}},
			HostIP: "10.0.0.1", HostIPs: []corev1.HostIP{{IP: "10.0.0.1"}},
			InitContainerStatuses: []corev1.ContainerStatus{{Name: "logs"}},
			ContainerStatuses: []corev1.ContainerStatus{
				{Name: "app", AllocatedResources: cpuAndMemory("100m", "1Gi"), Resources: &corev1.ResourceRequirements{Requests: cpuAndMemory("100m", "1Gi")}},
				{Name: "proxy"},
			},
		},
	}
}

func cpuAndMemory(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

func setLabel(key, value string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) { pod.Labels[key] = value }
}

func removeLabel(key string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) { delete(pod.Labels, key) }
}

func setAnnotation(key, value string) func(*corev1.Pod) {
	return func(pod *corev1.Pod) { pod.Annotations[key] = value }
}

func removeAnnotations(pod *corev1.Pod) { pod.Annotations = nil }
