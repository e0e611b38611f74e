package preflight

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/stillpod/stillpod/validation"
)

// Hook returns a rest.ValidateObjectUpdateFunc for one endpoint of a store of *corev1.Pod.
// That type takes the new object first, unlike the rest of stillpod.
func Hook(subresource validation.Subresource) func(ctx context.Context, obj, old runtime.Object) error {
	return func(_ context.Context, obj, old runtime.Object) error {
		oldPod, oldIsPod := old.(*corev1.Pod)
		newPod, newIsPod := obj.(*corev1.Pod)
		if !oldIsPod || !newIsPod {
			return apierrors.NewInternalError(fmt.Errorf("preflight.Hook judges a k8s.io/api/core/v1 Pod, not %T and %T", old, obj))
		}
		return invalid(validation.NewUpdate(subresource, oldPod, newPod))
	}
}

func invalid(update validation.Update) error {
	errs := update.Errors()
	if len(errs) == 0 {
		return nil
	}
	old, _ := update.Pods()
	// NewInvalid takes quadratic time to join its errors.
	const maxCauses = 100
	return apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, old.Name, errs[:min(len(errs), maxCauses)])
}
