package validation_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
)

func ExampleValidatePodUpdate() {
	old := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}}}
	new := old.DeepCopy()
	new.Spec.Containers[0].Image = "web:2"
	new.Spec.Containers[0].WorkingDir = "/srv"

	for _, err := range validation.ValidatePodUpdate(old, new) {
		fmt.Println(err.Origin, err.Field)
	}
	// Output: spec-immutable spec.containers[0].workingDir
}

func TestInputsAreNeverModifiedAndPreparingTwiceChangesNothing(t *testing.T) {
	pods := podtest.NewGenerator()
	for range 500 {
		old := pods.Pod()
		new := pods.Edited(pods.Edited(old))
		oldCopy, newCopy := old.DeepCopy(), new.DeepCopy()
		for _, subresource := range []validation.Subresource{validation.Main, validation.Status, validation.Resize, validation.EphemeralContainers} {
			update := validation.NewUpdate(subresource, old, new)
			update.Forecast(podtest.Started())
			update.LikelyCause()
			_, prepared := update.Pods()
			if raw, again := update.Errors(), validation.NewUpdate(subresource, old, prepared).Errors(); !reflect.DeepEqual(raw, again) {
				t.Fatalf("%q: the raw pod gives %v, and the prepared one %v", subresource, raw, again)
			}
			if !reflect.DeepEqual(old, oldCopy) || !reflect.DeepEqual(new, newCopy) {
				t.Fatalf("%q: an input was modified", subresource)
			}
		}
	}
}

func TestLikelyCause(t *testing.T) {
	for want, change := range map[validation.Cause]podtest.Change{
		"":                              func(p *corev1.Pod) { p.Spec.Tolerations = nil },
		validation.CauseMutatingWebhook: func(p *corev1.Pod) { app(p).Env = append(app(p).Env, corev1.EnvVar{Name: "INJECTED"}) },
		validation.CauseOldClient:       func(p *corev1.Pod) { p.Spec.InitContainers[1].RestartPolicy = nil },
		validation.CauseManifest:        func(p *corev1.Pod) { p.Spec.NodeName = "" },
		validation.CauseReordered:       func(p *corev1.Pod) { slices.Reverse(p.Spec.Containers) },
	} {
		old, new := podtest.Pair(nil, change)
		if got := validation.NewUpdate(validation.Main, old, new).LikelyCause(); got != want || (got.Advice() == "") != (want == "") {
			t.Errorf("got %q with advice %q, want %q", got, got.Advice(), want)
		}
	}
}

func ExampleChangedFields() {
	old := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "app", Image: "web:1"}}}}
	new := old.DeepCopy()
	new.Labels, new.Spec.Containers[0].Image = map[string]string{"tier": "front"}, "web:2"
	new.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "{}"}
	fmt.Println(validation.ChangedFields(old, new))
	// Output: [metadata.labels[tier] spec.containers[0].image]
}
