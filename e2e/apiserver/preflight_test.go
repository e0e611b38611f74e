package apiserver

import (
	"context"
	"strconv"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation/preflight"
)

func (s *suite) racingUpdatesAreKept(t *testing.T) {
	const writers, each = 20, 5
	s.namespace(t, "raced", "strict").create(t, webPod("web"))
	pods := s.Client.CoreV1().Pods("raced")

	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range each {
				updated, err := preflight.UpdatePod(t.Context(), pods, "web", func(pod *corev1.Pod) bool {
					count, _ := strconv.Atoi(pod.Annotations["count"])
					metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "count", strconv.Itoa(count+1))
					return true
				})
				if !updated || err != nil {
					t.Errorf("updated is %t, with error %v", updated, err)
				}
			}
		})
	}
	group.Wait()

	pod, err := pods.Get(t.Context(), "web", metav1.GetOptions{})
	harness.Must(t, err)
	if got := pod.Annotations["count"]; got != strconv.Itoa(writers*each) {
		t.Errorf("the count is %s, want %d", got, writers*each)
	}
}

type countingPods struct {
	preflight.Pods
	writes int
}

func (c *countingPods) Update(ctx context.Context, pod *corev1.Pod, options metav1.UpdateOptions) (*corev1.Pod, error) {
	c.writes++
	return c.Pods.Update(ctx, pod, options)
}

func (s *suite) denialIsNotRetried(t *testing.T) {
	admin := s.namespace(t, "denied", "protect")
	admin.create(t, webPod("web"))
	for _, test := range []struct {
		by         string
		change     func(*corev1.Container)
		isExpected func(error) bool
		writes     int
	}{
		{"a guard", func(app *corev1.Container) { app.Image = "example.com/web:2" }, apierrors.IsForbidden, 1},
		{"a rule", func(app *corev1.Container) { app.Env = nil }, apierrors.IsInvalid, 0},
	} {
		pods, attempts := &countingPods{Pods: admin}, 0
		updated, err := preflight.UpdatePod(t.Context(), pods, "web", func(pod *corev1.Pod) bool {
			attempts++
			test.change(&pod.Spec.Containers[0])
			return true
		})
		if updated || !test.isExpected(err) || attempts != 1 || pods.writes != test.writes {
			t.Errorf("denied by %s: updated is %t after %d attempts and %d writes, with error %v", test.by, updated, attempts, pods.writes, err)
		}
	}
}
