package main

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
)

// scaling changes every entry, which is the most work that a list can cause.
func (b *bench) scaling() error {
	const few, many = 500, 5000
	second := new(int64(1))
	shapes := []struct {
		what string
		fill func(old, new *corev1.Pod, count int)
	}{
		{"containers, each with a new image", func(old, new *corev1.Pod, count int) {
			for i := range count {
				old.Spec.Containers = append(old.Spec.Containers, corev1.Container{Name: fmt.Sprint("c", i), Image: "web:1"})
				new.Spec.Containers = append(new.Spec.Containers, corev1.Container{Name: fmt.Sprint("c", i), Image: "web:2"})
			}
		}},
		{"env entries, reversed", func(old, new *corev1.Pod, count int) {
			old.Spec.Containers[0].Env, new.Spec.Containers[0].Env = envEntries(count), envEntries(count)
			slices.Reverse(new.Spec.Containers[0].Env)
		}},
		{"tolerations, reversed and extended", func(old, new *corev1.Pod, count int) {
			for i := range count {
				old.Spec.Tolerations = append(old.Spec.Tolerations, corev1.Toleration{Key: fmt.Sprint("t", i), Effect: corev1.TaintEffectNoExecute, TolerationSeconds: second})
				new.Spec.Tolerations = append(new.Spec.Tolerations, corev1.Toleration{Key: fmt.Sprint("t", count-1-i), Effect: corev1.TaintEffectNoExecute})
			}
		}},
		{"labels, each with a new value", func(old, new *corev1.Pod, count int) {
			old.Labels, new.Labels = map[string]string{}, map[string]string{}
			for i := range count {
				old.Labels[fmt.Sprint("l", i)], new.Labels[fmt.Sprint("l", i)] = "one", "two"
			}
		}},
	}
	return b.with("stillpod", func(server *harness.Server) error {
		fmt.Printf("%-36s %9d %9d  %s\n", "Server CPU per review, by entries", few, many, "ratio")
		for _, shape := range shapes {
			var costs []float64
			for _, count := range []int{few, many} {
				old, new := smallPod(), smallPod()
				shape.fill(old, new, count)
				review, reviewErr := harness.Review(validation.Main, old, new)
				cost, err := microsecondsPerReview(server, review, 1)
				if err := errors.Join(reviewErr, err); err != nil {
					return err
				}
				costs = append(costs, cost/1000)
			}
			fmt.Printf("%-36s %6.1f ms %6.1f ms  %.1f\n", shape.what, costs[0], costs[1], costs[1]/costs[0])
		}
		return nil
	})
}
