package replay

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/policy"
)

// history holds the last known version of each live pod.
type history struct {
	tally
	profile     *policy.Profile
	pods        memory
	sawLowLevel bool
}

func newHistory(profile *policy.Profile) *history {
	return &history{tally: newTally(profile.Name()), profile: profile, pods: memory{}}
}

func (h *history) seed(pod *corev1.Pod) { h.pods.remember(known{pod: pod, seeded: true}) }

func (h *history) apply(w *write) {
	last := h.pods.recall(w.key)
	switch w.kind {
	case refused:
		h.addRefusal(w, last)
	case bound:
		if last != nil {
			last.binding = w.binding
			h.pods.remember(*last)
		}
	case evicted:
		// An eviction with nothing to wait for deletes the pod, with no event of its own.
		if last != nil && len(last.pod.Finalizers) == 0 && last.binding == nil && !awaitsKubelet(last.pod) {
			delete(h.pods, w.key)
		}
	case updated:
		h.judge(w, last)
		fallthrough
	default:
		h.store(w, last)
	}
}

func awaitsKubelet(pod *corev1.Pod) bool {
	return pod.Spec.NodeName != "" && pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func (h *history) store(w *write, last *known) {
	if w.pod == nil {
		h.sawLowLevel = h.sawLowLevel || w.Level != "RequestResponse"
		delete(h.pods, w.key)
		return
	}
	if last != nil && !last.seeded && revision(w.pod) < revision(last.pod) {
		return
	}
	grace := w.pod.DeletionGracePeriodSeconds
	if (grace != nil && *grace == 0 || grace == nil && w.kind == deleted) && len(w.pod.Finalizers) == 0 {
		delete(h.pods, w.key)
		return
	}
	next := known{pod: w.pod}
	if last != nil && last.pod.UID == w.pod.UID && w.pod.Spec.NodeName == "" {
		next.binding = last.binding
	}
	h.pods.remember(next)
}

func (h *history) judge(w *write, last *known) {
	coverage := &h.report.Coverage
	coverage.Updates++
	switch {
	case w.pod == nil:
		coverage.LevelTooLow++
	case last == nil, last.pod.UID != w.pod.UID, last.seeded && revision(last.pod) >= revision(w.pod):
		coverage.NoHistory++
	case revision(w.pod) < revision(last.pod):
		coverage.OutOfOrder++
	default:
		old, caughtUp := withUnloggedChanges(last, w.pod)
		update := validation.NewUpdate(w.ObjectRef.Subresource, old, w.pod)
		if missedAWrite(w, update, caughtUp) {
			coverage.Gaps++
			return
		}
		coverage.Judged++
		h.addUpdate(w, old, h.profile.GuardFindings(update, w.caller()))
	}
}

// missedAWrite reports that the last known version is not the one that w replaced.
func missedAWrite(w *write, update validation.Update, caughtUp bool) bool {
	old, new := update.Pods()
	if basedOn := w.ObjectRef.ResourceVersion; !caughtUp && w.Verb == "update" && basedOn != "" && basedOn != old.ResourceVersion {
		return true
	}
	// The generation counts changes to the spec, and a deletion.
	if !caughtUp && w.pod.Generation > old.Generation+1 {
		return true
	}
	// The cluster accepted the update, so what breaks a rule here was another write.
	for range update.Violations() {
		return true
	}
	// Nor can an endpoint have changed a part of the spec that it discards.
	return !diff.Equal(&new.Spec, &w.pod.Spec)
}

// withUnloggedChanges returns the last known pod with what binding and eviction have done to it
// since. Neither logs the pod, and the next writer is not to be blamed for them.
func withUnloggedChanges(last *known, next *corev1.Pod) (old *corev1.Pod, changed bool) {
	pod := *last.pod
	if pod.Spec.NodeName == "" && next.Spec.NodeName != "" {
		changed = true
		pod.Spec.NodeName = next.Spec.NodeName
		labels, annotations := next.Labels, next.Annotations // With no binding logged, any could be its doing.
		if last.binding != nil {
			// The API server adds the node's topology to a binding after it has logged it.
			labels = map[string]string{corev1.LabelTopologyZone: "", corev1.LabelTopologyRegion: ""}
			maps.Copy(labels, last.binding.Labels)
			annotations = last.binding.Annotations
		}
		pod.Labels = adopt(pod.Labels, next.Labels, labels)
		pod.Annotations = adopt(pod.Annotations, next.Annotations, annotations)
	}
	// No update can touch these.
	if !diff.Equal(pod.DeletionGracePeriodSeconds, next.DeletionGracePeriodSeconds) || !diff.Equal(pod.DeletionTimestamp, next.DeletionTimestamp) {
		changed = true
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = next.DeletionTimestamp, next.DeletionGracePeriodSeconds
		pod.Finalizers = next.Finalizers
	}
	return &pod, changed
}

// adopt returns old with next's values for the keys of which.
func adopt(old, next, which map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, old)
	for key := range which {
		if value, present := next[key]; present {
			merged[key] = value
		}
	}
	return merged
}
