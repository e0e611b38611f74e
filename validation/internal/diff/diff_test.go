package diff

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/stillpod/stillpod/validation/internal/podtest"
)

func TestNoPathIsReportedExactlyWhenSemanticallyEqual(t *testing.T) {
	pods, counts := podtest.NewGenerator(), map[bool]int{}
	for range 300 {
		old := pods.Pod()
		for range 20 {
			new := pods.Edited(old)
			want := equality.Semantic.DeepEqual(old, new)
			counts[want]++
			if changes := slices.Collect(Changes(nil, old, new)); (len(changes) == 0) != want || Equal(old, new) != want {
				t.Fatalf("semantic equality is %t, but Equal is %t and the changes are %v", want, Equal(old, new), changes)
			}
		}
	}
	if counts[true] < 1000 || counts[false] < 1000 {
		t.Errorf("the pairs are lopsided: %v", counts)
	}
}

func TestChanges(t *testing.T) {
	app := func(pod *corev1.Pod) *corev1.Container { return &pod.Spec.Containers[0] }
	for name, test := range map[string]struct {
		change podtest.Change
		want   []string
	}{
		"a respelt quantity": {func(p *corev1.Pod) { app(p).Resources.Requests["memory"] = resource.MustParse("1073741824") }, nil},
		"an empty list":      {func(p *corev1.Pod) { app(p).Ports = []corev1.ContainerPort{} }, nil},
		"a quantity": {
			func(p *corev1.Pod) { app(p).Resources.Limits["cpu"] = resource.MustParse("2") },
			[]string{"spec.containers[0].resources.limits[cpu]: changed from 1 to 2"},
		},
		"a pointer to zero": {func(p *corev1.Pod) { p.Spec.Priority = new(int32(0)) }, []string{"spec.priority: set to 0"}},
		"free text":         {func(p *corev1.Pod) { app(p).Env[1].Value = "other" }, []string{"spec.containers[0].env[1].value: changed"}},
		"an argument":       {func(p *corev1.Pod) { app(p).Args = append(app(p).Args, podtest.Secret) }, []string{"spec.containers[0].args: gained entry 1"}},
		"an entry at the front": {
			func(p *corev1.Pod) { app(p).Env = slices.Insert(app(p).Env, 0, corev1.EnvVar{Name: "NEW"}) },
			[]string{"spec.containers[0].env: gained NEW"},
		},
		"a lost entry": {func(p *corev1.Pod) { p.Spec.Containers = p.Spec.Containers[1:] }, []string{"spec.containers: lost app"}},
		"a new order":  {func(p *corev1.Pod) { slices.Reverse(p.Spec.Containers) }, []string{"spec.containers: reordered proxy, app"}},
		"a key with a newline": {
			func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{"a\nb": "c"} },
			[]string{`spec.nodeSelector[a\nb]: added`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, new := podtest.Pair(nil, test.change)
			var got []string
			for change := range Changes(nil, old, new) {
				got = append(got, change.Path.String()+": "+change.String())
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAFieldThatDoesNotExistYetIsCovered(t *testing.T) {
	type futureSpec struct {
		corev1.PodSpec `json:",inline"`
		Teleport       *struct {
			Range int `json:"range"`
		} `json:"teleport"`
	}
	var old, new futureSpec
	new.Teleport = &struct {
		Range int `json:"range"`
	}{}
	if changes := slices.Collect(Changes(nil, &old, &new)); len(changes) != 1 || changes[0].Path.String() != "teleport" {
		t.Errorf("got %v", changes)
	}
}
