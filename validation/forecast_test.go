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
	const (
		update        = "api UPDATE update: "
		ifStartedOver = " at the next start, if the pod starts over"
		afterProbe    = " once the startup probe has passed"
	)
	image := func(p *corev1.Pod) { app(p).Image = "web:2" }
	sidecarImage := func(p *corev1.Pod) { p.Spec.InitContainers[1].Image = "logs:2" }
	exited := func(policy corev1.RestartPolicy) podtest.Change {
		return func(p *corev1.Pod) {
			p.Spec.RestartPolicy = policy
			p.Status.ContainerStatuses[0].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
		}
	}
	sidecar := func(p *corev1.Pod) *corev1.Container { return &p.Spec.InitContainers[1] }
	proxy := func(p *corev1.Pod) *corev1.Container { return &p.Spec.Containers[1] }
	restartsFor := func(name corev1.ResourceName, container func(*corev1.Pod) *corev1.Container) podtest.Change {
		return func(p *corev1.Pod) {
			container(p).ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: name, RestartPolicy: corev1.RestartContainer}}
		}
	}
	restartsForMemory := restartsFor("memory", app)
	restartAll := func(container func(*corev1.Pod) *corev1.Container) podtest.Change {
		return func(p *corev1.Pod) {
			container(p).RestartPolicyRules = []corev1.ContainerRestartRule{{Action: corev1.ContainerRestartRuleActionRestartAllContainers}}
		}
	}
	initImage := func(p *corev1.Pod) { p.Spec.InitContainers[0].Image = "fetch:2" }
	initCPU := func(i int) podtest.Change {
		return func(p *corev1.Pod) { p.Spec.InitContainers[i].Resources.Requests = podtest.Resources("1", "0") }
	}
	never := func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyNever }
	noStatus := func(p *corev1.Pod) { p.Status = corev1.PodStatus{} }
	initFailed := func(p *corev1.Pod) { p.Status.InitContainerStatuses[0].State.Terminated.ExitCode = 1 }
	initRunning := func(p *corev1.Pod) {
		p.Status.InitContainerStatuses[0].State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
		p.Status.InitContainerStatuses[0].Started = new(false)
	}
	succeeded := func(p *corev1.Pod) {
		p.Spec.RestartPolicy = corev1.RestartPolicyOnFailure
		for i := range p.Status.ContainerStatuses {
			p.Status.ContainerStatuses[i].State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
		}
	}
	starting := func(p *corev1.Pod) {
		*p.Status.InitContainerStatuses[1].Started, *p.Status.ContainerStatuses[0].Started = false, false
	}
	waiting := func(p *corev1.Pod) {
		p.Status.InitContainerStatuses[1].State.Running, p.Status.ContainerStatuses[0].State.Running = nil, nil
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
		"finished init":     {change: initImage, want: update + "applies to container fetch" + ifStartedOver},
		"sidecar":           {change: sidecarImage, want: update + "restarts container logs"},

		"finished init under Never":       {given: never, change: initImage, want: update + "restarts nothing"},
		"finished init with nothing left": {given: succeeded, change: initImage, want: update + "restarts nothing"},
		"finished init of a manifest":     {given: all(never, noStatus), change: initImage, want: update + "restarts nothing"},
		"finished init resized":           {validation.Resize, nil, initCPU(0), update + "applies to container fetch" + ifStartedOver},
		"failed init":                     {given: all(never, restartAll(proxy), initFailed), change: initImage, want: update + "restarts nothing"},
		"running init":                    {given: initRunning, change: initImage, want: update + "applies to container fetch at the next start"},
		"running init resized":            {validation.Resize, initRunning, initCPU(0), update + "resizes container fetch in place"},

		"finished init, restart-all rule":  {given: all(never, restartAll(proxy)), change: initImage, want: update + "applies to container fetch" + ifStartedOver},
		"finished init resized, that rule": {validation.Resize, all(never, restartAll(proxy)), initCPU(0), update + "applies to container fetch" + ifStartedOver},
		"exited, that rule on a sidecar":   {given: all(exited(corev1.RestartPolicyNever), restartAll(sidecar)), change: image, want: update + "applies to container app" + ifStartedOver},
		"running beside that rule":         {given: restartAll(proxy), change: image, want: update + "restarts container app"},
		"running with that rule": {
			given: restartAll(app), change: image,
			want: update + "restarts container app, may restart the whole pod if that start fails (RestartAllContainers)",
		},

		"starting sidecar":         {given: starting, change: sidecarImage, want: update + "restarts container logs" + afterProbe},
		"starting sidecar resized": {validation.Resize, starting, initCPU(1), update + "resizes container logs in place" + afterProbe},
		"starting sidecar with a resize policy": {
			validation.Resize, all(starting, restartsFor("cpu", sidecar)), initCPU(1), update + "restarts container logs" + afterProbe,
		},
		"starting container resized": {validation.Resize, starting, limit("cpu", "2"), update + "resizes container app in place"},
		"waiting container resized":  {validation.Resize, waiting, limit("cpu", "2"), update + "applies to container app at the next start"},
		"waiting sidecar resized":    {validation.Resize, waiting, initCPU(1), update + "applies to container logs at the next start"},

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
