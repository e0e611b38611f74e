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

// A follower takes one pod at a time through its writes, and judges the updates among them.
type follower struct {
	*tally
	previous *write
	last     *known // nil if nothing is known of the pod
}

func (f *follower) apply(w *write) {
	if f.previous == nil || !w.samePod(f.previous) {
		f.last = nil
	}
	f.previous = w
	switch pod := w.pod(); {
	case w.Kind == refused:
		if w.Invalid {
			f.addInvalid(w, f.last)
		}
		if w.Block != nil {
			f.judgeBlocked(w)
		}
	case w.Kind == bound:
		if f.last != nil {
			f.last.binding = w.Binding
		}
	case pod != nil && w.OnlyMetadata:
		f.followMetadata(w, pod)
	case pod != nil:
		if w.Kind == updated {
			f.judge(w, pod)
		}
		f.store(w, pod)
	case w.Kind == updated && w.Subresource == validation.Status:
		f.followStatus(w)
	case w.Kind == updated:
		f.followRequest(w)
	case w.Kind == created:
		f.last = nil
	}
}

// coverage returns where w is counted. A write outside the period only tells what the pod was.
func (f *follower) coverage(w *write) *Coverage {
	if !f.inPeriod(w.Time) {
		return new(Coverage)
	}
	return &f.report.Coverage
}

func (f *follower) store(w *write, pod *corev1.Pod) {
	next := &known{pod: pod, seeded: w.Kind == listed, neverApplied: w.Kind == created && !w.Applies}
	if last := f.last; last != nil && last.pod.UID == pod.UID {
		if !last.seeded && w.Revision < revision(last.pod) {
			return
		}
		if pod.Spec.NodeName == "" {
			next.binding = last.binding
		}
		next.neverApplied = last.neverApplied && !w.Applies
		next.staleStatus = last.staleStatus && w.OnlyMetadata
	}
	f.last = next
}

// followMetadata takes an update whose reply is only metadata, as the garbage collector asks for.
func (f *follower) followMetadata(w *write, reply *corev1.Pod) {
	coverage, last := f.coverage(w), f.last
	switch {
	case !last.precedes(w, reply):
		coverage.NoHistory++
	// Only a change to the spec, which the reply does not show, or a deletion raises the generation.
	case reply.Generation > last.pod.Generation && reply.DeletionTimestamp.Equal(last.pod.DeletionTimestamp):
		coverage.Gaps++
	default:
		pod := last.placed()
		pod.ObjectMeta = reply.ObjectMeta
		f.judge(w, pod)
		f.store(w, pod)
		return
	}
	coverage.Updates++
	f.last = nil
}

// precedes reports whether k, which may be nil, is of the pod that w made next, and not from a later pod list.
func (k *known) precedes(w *write, next *corev1.Pod) bool {
	return k != nil && k.pod.UID == next.UID && (!k.seeded || revision(k.pod) < w.Revision)
}

func (f *follower) findings(w *write, update validation.Update) []policy.Finding {
	profile := f.Profile.With(policy.Circumstances{Now: w.Time, Granted: w.Granted})
	// If stillpod refused the request for a guard that a grant lifts, the caller had none.
	if w.Block != nil {
		profile = profile.WithoutGrant()
	}
	return slices.Collect(profile.GuardFindings(update, w.User))
}

func (f *follower) judge(w *write, pod *corev1.Pod) {
	coverage, last := f.coverage(w), f.last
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
			f.blame(w, old, pod)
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
func (f *follower) blame(w *write, old, next *corev1.Pod) {
	if !f.inPeriod(w.Time) {
		return
	}
	findings := func(old *corev1.Pod) []policy.Finding {
		return f.findings(w, validation.NewUpdate(w.Subresource, old, next))
	}
	last := f.last
	sure := last.withOthersMetadata(last.withOthersStatus(old, next, w), next, w)
	if len(w.PatchPaths) > 0 {
		// What a patch does not name is accounted for if it is the status, or is known to be stale.
		if old = last.withOthersStatus(old, next, w); last.staleMetadata {
			old = sure
		}
	}
	own := findings(sure)
	if !slices.ContainsFunc(own, denies) && len(findings(old)) > len(own) {
		f.report.Coverage.Gaps++
		return
	}
	f.report.Coverage.Judged++
	f.addUpdate(w, old, own)
}

// followRequest takes an update that lacks the pod, as a resize or a debug container does at the level Request.
func (f *follower) followRequest(w *write) {
	var readings []validation.Update
	if last := f.last; last != nil && !last.seeded && len(w.Request) > 0 && (!w.Applies || last.neverApplied) {
		readings = slices.CompactFunc(f.readings(w), func(a, b validation.Update) bool {
			_, x := a.Pods()
			_, y := b.Pods()
			return diff.Equal(x, y)
		})
	}
	if len(readings) != 1 {
		f.addWithoutPod(w)
		f.last = nil
		return
	}
	old, new := readings[0].Pods()
	if f.inPeriod(w.Time) {
		f.report.Coverage.Updates++
		f.report.Coverage.Judged++
		f.addUpdate(w, old, f.findings(w, readings[0]))
	}
	new.Generation++
	f.last.pod, f.last.staleRevision, f.last.lacksDefaults = new, true, true
}

func (f *follower) addWithoutPod(w *write) {
	f.coverage(w).addWithoutPod(w.NoPodBecause)
	if w.NoPodBecause == levelTooLow && w.Subresource != validation.Main && f.inPeriod(w.Time) {
		resource := "pods/*"
		if w.Subresource.Known() {
			resource = "pods/" + string(w.Subresource)
		}
		f.noteOnce("Some writes to " + resource + ` could not be judged; put this rule first in the audit policy: {level: RequestResponse, verbs: [update, patch], resources: [{group: "", resources: ["` + resource + `"]}]}`)
	}
}

// followStatus takes a status write that lacks the pod. It cannot have changed the spec.
func (f *follower) followStatus(w *write) {
	var next *corev1.Pod
	if f.last != nil {
		if next = afterStatusRequest(f.pods, f.last.pod, w); next != nil && next.UID != f.last.pod.UID {
			f.last, next = nil, nil
		}
	}
	// Where the pod's node is not known, the API server's NodeRestriction vouches for a node.
	placed := &corev1.Pod{Spec: corev1.PodSpec{NodeName: strings.TrimPrefix(w.User.Username, "system:node:")}}
	last := f.last
	isPlaced := last != nil && last.node() != ""
	if isPlaced {
		placed.Spec.NodeName = last.node()
	}
	byOwnNode := caller.IsKubelet(w.User, placed)

	switch coverage := f.coverage(w); {
	case byOwnNode:
		coverage.NodeStatus++
	case next == nil || !isPlaced || last.seeded:
		f.addWithoutPod(w)
	default:
		coverage.Updates++
		old, new := *last.pod, *next
		old.Spec.NodeName, new.Spec.NodeName = last.node(), last.node()
		f.blame(w, &old, &new)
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
