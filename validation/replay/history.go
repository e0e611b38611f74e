package replay

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/policy"
)

// history follows one pod at a time through its writes, and judges the updates among them.
type history struct {
	*tally
	profile *policy.Profile
	pods    podDecoder
	period  period

	previous *write
	last     *known // nil if nothing is known of the pod
}

func (h *history) apply(w *write) {
	if h.previous == nil || !w.samePod(h.previous) {
		h.last = nil
	}
	h.previous = w
	switch pod := w.pod(); {
	case w.Kind == refused:
		if w.Invalid {
			h.addInvalid(w, h.last)
		}
		if w.Block != nil {
			h.judgeBlocked(w)
		}
	case w.Kind == bound:
		if h.last != nil {
			h.last.binding = w.Binding
		}
	case pod != nil && w.OnlyMetadata:
		h.followMetadata(w, pod)
	case pod != nil:
		if w.Kind == updated {
			h.judge(w, pod)
		}
		h.store(w, pod)
	case w.Kind == updated && w.Subresource == validation.Status:
		h.followStatus(w)
	case w.Kind == updated:
		h.coverage(w).addLack(w.Lack)
		h.last = nil
	case w.Kind == created:
		h.last = nil
	}
}

// coverage returns where w is counted. A write outside the period only tells what the pod was.
func (h *history) coverage(w *write) *Coverage {
	if !h.period.holds(w.Time) {
		return new(Coverage)
	}
	return &h.report.Coverage
}

func (h *history) store(w *write, pod *corev1.Pod) {
	next := &known{pod: pod, seeded: w.Kind == listed, neverApplied: w.Kind == created && !w.Applies}
	if last := h.last; last != nil && last.pod.UID == pod.UID {
		if !last.seeded && w.Revision < revision(last.pod) {
			return
		}
		if pod.Spec.NodeName == "" {
			next.binding = last.binding
		}
		next.neverApplied = last.neverApplied && !w.Applies
		next.staleStatus = last.staleStatus && w.OnlyMetadata
	}
	h.last = next
}

// followMetadata takes an update whose reply is only metadata, as the garbage collector asks for.
func (h *history) followMetadata(w *write, reply *corev1.Pod) {
	coverage, last := h.coverage(w), h.last
	switch {
	case !last.precedes(w, reply):
		coverage.NoHistory++
	// Only a change to the spec, which the reply does not show, or a deletion raises the generation.
	case reply.Generation > last.pod.Generation && reply.DeletionTimestamp.Equal(last.pod.DeletionTimestamp):
		coverage.Gaps++
	default:
		pod := last.placed()
		pod.ObjectMeta = reply.ObjectMeta
		h.judge(w, pod)
		h.store(w, pod)
		return
	}
	coverage.Updates++
	h.last = nil
}

// precedes reports whether k, which may be nil, is of the pod that w made next, and not from a later pod list.
func (k *known) precedes(w *write, next *corev1.Pod) bool {
	return k != nil && k.pod.UID == next.UID && (!k.seeded || revision(k.pod) < w.Revision)
}

func (h *history) findings(w *write, update validation.Update) []policy.Finding {
	return slices.Collect(h.profile.With(policy.Circumstances{Now: w.Time}).GuardFindings(update, w.User))
}

func (h *history) judge(w *write, pod *corev1.Pod) {
	coverage, last := h.coverage(w), h.last
	coverage.Updates++
	switch {
	case !last.precedes(w, pod):
		coverage.NoHistory++
	case w.Revision < revision(last.pod):
		coverage.OutOfOrder++
	default:
		old, caughtUp := last.withUnloggedChanges(pod)
		if !caughtUp && last.isBehind(w, pod) || breaksARule(w, last.withOthersStatus(old, pod, w), pod) {
			coverage.Gaps++
		} else {
			h.blame(w, old, pod)
		}
	}
}

// isBehind reports that the last known version is not the one that w replaced.
func (k *known) isBehind(w *write, next *corev1.Pod) bool {
	// The generation counts changes to the spec, and a deletion.
	return !k.staleRevision && w.BasedOn != "" && w.BasedOn != k.pod.ResourceVersion || next.Generation > k.pod.Generation+1
}

// breaksARule shows a missing write: the cluster accepted this one, and an endpoint cannot have
// changed a part of the spec that it discards.
func breaksARule(w *write, old, next *corev1.Pod) bool {
	update := validation.NewUpdate(w.Subresource, old, next)
	for range update.Violations() {
		return true
	}
	_, new := update.Pods()
	return !diff.Equal(&new.Spec, &next.Spec)
}

// blame records the guarded changes that are surely w's own. If there are others that nobody
// accounts for, and no denial settles the matter, it is not judged.
func (h *history) blame(w *write, old, next *corev1.Pod) {
	if !h.period.holds(w.Time) {
		return
	}
	findings := func(old *corev1.Pod) []policy.Finding {
		return h.findings(w, validation.NewUpdate(w.Subresource, old, next))
	}
	last := h.last
	sure := last.withOthersMetadata(last.withOthersStatus(old, next, w), next, w)
	if len(w.PatchPaths) > 0 {
		// What a patch does not name is accounted for if it is the status, or is known to be stale.
		if old = last.withOthersStatus(old, next, w); last.staleMetadata {
			old = sure
		}
	}
	own := findings(sure)
	if !slices.ContainsFunc(own, denies) && len(findings(old)) > len(own) {
		h.report.Coverage.Gaps++
		return
	}
	h.report.Coverage.Judged++
	h.addUpdate(w, old, own)
}

// followStatus takes a status write that lacks the pod. It cannot have changed the spec.
func (h *history) followStatus(w *write) {
	var next *corev1.Pod
	if h.last != nil {
		if next = afterStatusRequest(h.pods, h.last.pod, w); next != nil && next.UID != h.last.pod.UID {
			h.last, next = nil, nil
		}
	}
	// Where the pod's node is not known, the API server's NodeRestriction vouches for a node.
	placed := &corev1.Pod{Spec: corev1.PodSpec{NodeName: strings.TrimPrefix(w.User.Username, "system:node:")}}
	last := h.last
	isPlaced := last != nil && last.node() != ""
	if isPlaced {
		placed.Spec.NodeName = last.node()
	}
	byOwnNode := caller.IsKubelet(w.User, placed)

	switch coverage := h.coverage(w); {
	case byOwnNode:
		coverage.NodeStatus++
	case next == nil || !isPlaced || last.seeded:
		coverage.addLack(w.Lack)
	default:
		coverage.Updates++
		old, new := *last.pod, *next
		old.Spec.NodeName, new.Spec.NodeName = last.node(), last.node()
		h.blame(w, &old, &new)
	}

	if last == nil {
		return
	}
	last.neverApplied = last.neverApplied && !w.Applies
	if last.staleRevision = true; next != nil {
		last.pod = next
	} else {
		last.staleStatus, last.staleMetadata = true, last.staleMetadata || !byOwnNode
	}
}
