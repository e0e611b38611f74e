// Package podtest has pods for tests.
package podtest

import (
	"math/rand"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/randfill"
)

// Secret is in the pod's env, arguments and annotations. No message may hold it.
const Secret = "s3cr3t"

// Started is when the pod of [Running] started.
func Started() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }

// Running returns a ReplicaSet's pod, running on node-1.
func Running() *corev1.Pod {
	running := func(name string) corev1.ContainerStatus {
		return corev1.ContainerStatus{
			Name: name, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
			Started: new(true), Resources: &corev1.ResourceRequirements{},
		}
	}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: "web", Namespace: "shop", UID: "web-uid", ResourceVersion: "7",
			Labels:          map[string]string{"app": "web", "pod-template-hash": "abc"},
			Annotations:     map[string]string{"note": Secret},
			Finalizers:      []string{"example.com/drain"},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "web-abc", UID: "owner-uid", Controller: new(true)}},
		},
		Spec: corev1.PodSpec{
			NodeName:      "node-1",
			RestartPolicy: corev1.RestartPolicyAlways,
			InitContainers: []corev1.Container{
				{Name: "fetch", Image: "fetch:1"},
				{Name: "logs", Image: "logs:1", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)},
			},
			Containers: []corev1.Container{
				{
					Name: "app", Image: "web:1", Args: []string{"--token=" + Secret},
					Env:       []corev1.EnvVar{{Name: "MODE", Value: "live"}, {Name: "TOKEN", Value: Secret}},
					Resources: corev1.ResourceRequirements{Requests: Resources("100m", "1Gi"), Limits: Resources("1", "2Gi")},
				},
				{Name: "proxy", Image: "proxy:1"},
			},
			Tolerations: []corev1.Toleration{
				{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: new(int64(300))},
			},
		},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, QOSClass: corev1.PodQOSBurstable, StartTime: new(metav1.NewTime(Started())),
			PodIP: "10.244.0.5", HostIP: "10.0.0.1",
			InitContainerStatuses: []corev1.ContainerStatus{
				{Name: "fetch", State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}}, running("logs"),
			},
			ContainerStatuses: []corev1.ContainerStatus{running("app"), running("proxy")},
		},
	}
}

// Change edits a pod. A nil one does nothing.
type Change func(*corev1.Pod)

// Pair returns [Running] after given, and a copy of that after change.
func Pair(given, change Change) (old, new *corev1.Pod) {
	old = Running()
	if given != nil {
		given(old)
	}
	new = old.DeepCopy()
	if change != nil {
		change(new)
	}
	return old, new
}

// Resources returns a list of cpu and memory.
func Resources(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

// Debug adds an ephemeral container named shell.
func Debug(pod *corev1.Pod) {
	pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers,
		corev1.EphemeralContainer{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: "shell", Image: "tools:1"}})
}

// Generator makes pods that need not be valid, from so few values that two often coincide.
type Generator struct {
	random *rand.Rand
	filler *randfill.Filler
}

// NewGenerator returns one that always yields the same pods.
func NewGenerator() *Generator {
	random := rand.New(rand.NewSource(1))
	return &Generator{random, randfill.New().RandSource(random).NilChance(0.5).NumElements(0, 2).Funcs(
		func(s *string, c randfill.Continue) { *s = []string{"", "a", "b"}[c.Intn(3)] },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = resource.MustParse([]string{"0", "1Gi", "1073741824", "1", "1000m"}[c.Intn(5)])
		},
		func(at *metav1.Time, c randfill.Continue) {
			*at = metav1.NewTime(Started().Add(time.Duration(c.Intn(2)) * time.Hour).In(time.FixedZone("", 3600*c.Intn(2))))
		},
		func(*[]metav1.ManagedFieldsEntry, randfill.Continue) {},
	)}
}

// Pod returns a new pod.
func (g *Generator) Pod() *corev1.Pod {
	pod := &corev1.Pod{}
	g.filler.Fill(pod)
	return pod
}

// Edited returns a copy of pod in which one place, at any depth, is filled afresh.
func (g *Generator) Edited(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	at := reflect.ValueOf(pod).Elem().Field(1 + g.random.Intn(3))
	for depth := 0; depth == 0 || g.random.Intn(8) > 0; depth++ {
		var below reflect.Value
		switch {
		case at.Kind() == reflect.Struct && at.NumField() > 0:
			below = at.Field(g.random.Intn(at.NumField()))
		case at.Kind() == reflect.Slice && at.Len() > 0:
			below = at.Index(g.random.Intn(at.Len()))
		case at.Kind() == reflect.Pointer:
			below = at.Elem()
		}
		if !below.CanSet() || at.Type() == reflect.TypeFor[metav1.Time]() {
			break
		}
		at = below
	}
	g.filler.Fill(at.Addr().Interface())
	return pod
}
