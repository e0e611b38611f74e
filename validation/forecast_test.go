package validation_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
)

func TestForecast(t *testing.T) {
	const update = "api UPDATE update: "
	image := func(p *corev1.Pod) { app(p).Image = "web:2" }
	sidecarImage := func(p *corev1.Pod) { p.Spec.InitContainers[1].Image = "logs:2" }
	exited := func(policy corev1.RestartPolicy) podtest.Change {
		return func(p *corev1.Pod) {
			p.Spec.RestartPolicy = policy
			p.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
		}
	}
	restartsForMemory := func(p *corev1.Pod) {
		app(p).ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: "memory", RestartPolicy: corev1.RestartContainer}}
	}
	for name, test := range map[string]struct {
		subresource   validation.Subresource
		given, change podtest.Change
		want          string
	}{
		"finalizer":         {change: func(p *corev1.Pod) { p.Finalizers = nil }, want: "api none none: restarts nothing"},
		"source annotation": {change: func(p *corev1.Pod) { p.Annotations["kubernetes.io/config.source"] = "file" }, want: "api none none: restarts nothing"},
		"label":             {change: func(p *corev1.Pod) { p.Labels["tier"] = "front" }, want: update + "restarts nothing"},
		"respelt quantity":  {change: limit("memory", "2147483648"), want: update + "restarts nothing"},
		"image":             {change: image, want: update + "restarts container app"},
		"image under Never": {given: func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyNever }, change: image, want: update + "restarts container app"},
		"exited for good":   {given: exited(corev1.RestartPolicyNever), change: image, want: update + "restarts nothing"},
		"exited for now":    {given: exited(corev1.RestartPolicyOnFailure), change: image, want: update + "applies to container app at the next start"},
		"finished init":     {change: func(p *corev1.Pod) { p.Spec.InitContainers[0].Image = "fetch:2" }, want: update + "restarts nothing"},
		"sidecar":           {change: sidecarImage, want: update + "restarts container logs"},
		"starting sidecar": {
			given: func(p *corev1.Pod) { *p.Status.InitContainerStatuses[1].Started = false }, change: sidecarImage,
			want: update + "applies to container logs at the next start",
		},
		"mirror pod":       {given: mirror, change: image, want: "file UPDATE update: restarts nothing, since a static pod follows its manifest on the node"},
		"terminating":      {given: terminating, change: image, want: "api DELETE update: restarts nothing, since the pod is terminating"},
		"unscheduled":      {given: func(p *corev1.Pod) { p.Spec.NodeName = "" }, change: image, want: "api none none: restarts nothing, since the pod is not on a node yet"},
		"deadline to come": {change: deadline(7200), want: update + "ends the pod at 2026-01-01T02:00:00Z"},
		"deadline passed":  {change: deadline(60), want: update + "ends the pod now, since the deadline has passed"},
		"resize":           {validation.Resize, restartsForMemory, limit("cpu", "2"), update + "resizes container app in place"},
		"resize policy":    {validation.Resize, restartsForMemory, limit("memory", "3Gi"), update + "restarts container app"},
		"debug":            {validation.EphemeralContainers, nil, podtest.Debug, update + "starts container shell"},
		"status":           {validation.Status, nil, func(p *corev1.Pod) { p.Status.Message = "hello" }, "api RECONCILE none: restarts nothing"},
		"readiness gate": {
			validation.Status,
			func(p *corev1.Pod) {
				p.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "registered"}}
				p.Status.Conditions = []corev1.PodCondition{{Type: "registered"}, {Type: corev1.ContainersReady, Status: "True"}, {Type: corev1.PodReady, Status: "False"}}
			},
			func(p *corev1.Pod) { p.Status.Conditions[0].Status = "True" },
			"api RECONCILE sync: restarts nothing",
		},
	} {
		t.Run(name, func(t *testing.T) {
			old, new := podtest.Pair(test.given, test.change)
			effect := validation.NewUpdate(test.subresource, old, new).Forecast(podtest.Started().Add(time.Hour))
			if got := fmt.Sprintf("%s %s %s: %s", effect.Source, effect.Operation, effect.Sync, effect); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
