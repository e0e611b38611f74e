package validation

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

const (
	annotationConfigSource = "kubernetes.io/config.source"
	annotationConfigSeen   = "kubernetes.io/config.seen"
)

// Forecast says what the kubelet would do if the update were stored at the given time.
// A scheduled pod with no status at all is taken to be running.
func (u Update) Forecast(now time.Time) Effect {
	old, new := u.old, u.new
	effect := Effect{Source: source(old), Operation: "none", Sync: "none"}
	if old.Spec.NodeName == "" {
		effect.inert = "the pod is not on a node yet"
		return effect
	}

	specChanged := !diff.Identical(&old.Spec, &new.Spec)
	switch {
	case specChanged || kubeletSeesMetadataChange(old, new):
		effect.Operation, effect.Sync = "UPDATE", "update"
		if new.DeletionTimestamp != nil {
			effect.Operation = "DELETE"
		}
	case u.subresource == Status && !diff.Identical(&old.Status, &new.Status):
		effect.Operation = "RECONCILE"
		if readinessIsStale(old, new) {
			effect.Sync = "sync"
		}
	}

	switch {
	case !specChanged:
	case isMirror(old):
		effect.inert = "a static pod follows its manifest on the node"
	case old.DeletionTimestamp != nil:
		effect.inert = "the pod is terminating"
	case hasFinished(old):
		effect.inert = "the pod has finished"
	default:
		effect.forecastDeadline(old, new, now)
		if !effect.EndsPod {
			effect.forecastContainers(u)
		}
	}
	return effect
}

func source(pod *corev1.Pod) string {
	switch {
	case !isMirror(pod):
		return "api"
	case pod.Annotations[annotationConfigSource] == "http":
		return "http"
	default:
		return "file"
	}
}

func kubeletSeesMetadataChange(old, new *corev1.Pod) bool {
	// The kubelet keeps its own values of these two.
	seen := func(key string) bool { return key != annotationConfigSource && key != annotationConfigSeen }
	return !maps.Equal(old.Labels, new.Labels) || slices.ContainsFunc(diff.Keys(old.Annotations, new.Annotations), seen)
}

// readinessIsStale reports whether the kubelet has to recompute Ready, which it does only for
// a pod with readiness gates.
func readinessIsStale(old, new *corev1.Pod) bool {
	if len(new.Spec.ReadinessGates) == 0 {
		return false
	}
	before, after := conditionStatuses(old), conditionStatuses(new)
	ready, reported := after[corev1.PodReady]
	containersReady := after[corev1.ContainersReady] == corev1.ConditionTrue
	gatesOpen, gatesChanged := true, false
	for _, gate := range new.Spec.ReadinessGates {
		gatesOpen = gatesOpen && after[gate.ConditionType] == corev1.ConditionTrue
		gatesChanged = gatesChanged || after[gate.ConditionType] != before[gate.ConditionType]
	}
	// Ready's message lists the closed gates, so it goes stale even when its status holds.
	messageStale := containersReady && gatesChanged && ready == before[corev1.PodReady]
	return reported && (messageStale || (ready == corev1.ConditionTrue) != (containersReady && gatesOpen))
}

func conditionStatuses(pod *corev1.Pod) map[corev1.PodConditionType]corev1.ConditionStatus {
	statuses := map[corev1.PodConditionType]corev1.ConditionStatus{}
	for _, condition := range pod.Status.Conditions {
		statuses[condition.Type] = condition.Status
	}
	return statuses
}

func (e *Effect) forecastDeadline(old, new *corev1.Pod, now time.Time) {
	seconds, started := new.Spec.ActiveDeadlineSeconds, old.Status.StartTime
	if seconds == nil || started == nil || diff.Equal(old.Spec.ActiveDeadlineSeconds, seconds) {
		return
	}
	e.Deadline = started.Add(time.Duration(*seconds) * time.Second).UTC()
	e.EndsPod = !now.Before(e.Deadline)
}
