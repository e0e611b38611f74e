// Package preflight holds Go callers to Kubernetes' pod update rules: a client before it writes,
// and an API server that has no pod validation of its own.
package preflight

import (
	"context"
	"fmt"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
)

// Pods is the part of client-go's PodInterface that [UpdatePod] uses.
type Pods interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (*corev1.Pod, error)
	Update(ctx context.Context, pod *corev1.Pod, options metav1.UpdateOptions) (*corev1.Pod, error)
}

// UpdatePod gets a pod, lets change edit a copy, checks the result against the rules and writes it.
//
// After a conflict it starts again, with backoff, until ctx ends, so change may run many times.
// No other error is retried. A broken rule is an Invalid error, and nothing is sent.
//
// It returns false and no error if the pod is gone or has been replaced by another of the same
// name, if change returns false because its precondition does not hold, or if nothing changed.
func UpdatePod(ctx context.Context, pods Pods, name string, change func(pod *corev1.Pod) (proceed bool)) (updated bool, err error) {
	backoff := wait.Backoff{Duration: 5 * time.Millisecond, Factor: 2, Jitter: 1, Steps: math.MaxInt, Cap: 500 * time.Millisecond}
	var uid types.UID
	for {
		old, err := pods.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return false, unlessGone(err)
		}
		if uid != "" && old.UID != uid {
			return false, nil
		}
		uid = old.UID

		new := old.DeepCopy()
		if !change(new) {
			return false, nil
		}
		// Whatever change did to it, the write must fail if someone else got there first.
		new.ResourceVersion = old.ResourceVersion
		update := validation.NewUpdate(validation.Main, old, new)
		if err := invalid(update); err != nil {
			return false, err
		}
		if diff.Identical(update.Pods()) {
			return false, nil
		}

		_, err = pods.Update(ctx, new, metav1.UpdateOptions{})
		if !apierrors.IsConflict(err) {
			return err == nil, unlessGone(err)
		}
		select {
		case <-ctx.Done():
			return false, fmt.Errorf("%w while retrying after: %w", context.Cause(ctx), err)
		case <-time.After(backoff.Step()):
		}
	}
}

func unlessGone(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
