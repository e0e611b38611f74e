package preflight_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
	"github.com/stillpod/stillpod/validation/preflight"
)

func ExampleUpdatePod() {
	pods := &memoryPods{pod: podtest.Running()} // or clientset.CoreV1().Pods("shop")

	for range 2 {
		updated, err := preflight.UpdatePod(context.Background(), pods, "web", func(pod *corev1.Pod) bool {
			if pod.Status.Phase != corev1.PodRunning {
				return false
			}
			pod.Labels["role"] = "primary"
			return true
		})
		fmt.Println(updated, err)
	}
	// Output:
	// true <nil>
	// false <nil>
}

func ExampleHook() {
	validate := preflight.Hook(validation.Main) // Pass it to Store.Update as updateValidation.

	old := podtest.Running()
	moved := old.DeepCopy()
	moved.Spec.NodeName = "node-2"
	err := validate(context.Background(), moved, old)

	cause, _ := apierrors.StatusCause(err, "FieldValueForbidden")
	fmt.Println(apierrors.IsInvalid(err), cause.Field)
	// Output: true spec.nodeName
}
