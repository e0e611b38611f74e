package cluster

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAListResumesAfterItsRevisionExpires(t *testing.T) {
	for resumeAt, want := range map[string]string{"fresh": "(first)(fresh)", "stale": "(first)", "": "(first)"} {
		read := func(_ context.Context, options metav1.ListOptions) (*corev1.PodList, error) {
			if options.Continue == "stale" {
				expired := apierrors.NewResourceExpired("too old")
				expired.ErrStatus.Continue = resumeAt
				return nil, expired
			} else if options.Continue == "" {
				return &corev1.PodList{ListMeta: metav1.ListMeta{Continue: "stale"}, Items: []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: "first"}}}}, nil
			}
			return &corev1.PodList{Items: []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: options.Continue}}}}, nil
		}
		got := ""
		if err := Each(t.Context(), read, func(pod *corev1.Pod) { got += "(" + pod.Name + ")" }); got != want || (err == nil) != (resumeAt == "fresh") {
			t.Errorf("%q: got %s and %v", resumeAt, got, err)
		}
	}
}
