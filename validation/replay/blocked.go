package replay

import (
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/policy"
)

// A block is what the log says of a request that stillpod refused.
type block struct {
	// Profile and Guards are those that the refusal names, if any.
	Profile string
	Guards  []string
	// Mutated is set if a webhook changed the request before stillpod saw it.
	Mutated bool
}

// block returns nil unless the refusal is stillpod's, or may be and does not say whose it is.
func (e event) block() *block {
	message := e.Message()
	// The API server reads no body from a caller that it has not authorized.
	decision := e.Annotations["authorization.k8s.io/decision"]
	byAdmission := e.Status.Code == http.StatusForbidden && (decision == "allow" || decision == "" && len(e.Request) > 0)
	isOurs := e.Refuser() != ""
	if !isOurs && !byAdmission {
		return nil
	}
	tag := policy.ParseTag(message)
	if saysWhose := strings.Contains(message, " "); saysWhose && !isOurs && tag.Profile == "" {
		return nil
	}
	return &block{Profile: tag.Profile, Guards: tag.Guards, Mutated: len(e.mutatorPatches()) > 0}
}

// judgeBlocked applies a request that stillpod refused to the last known pod.
func (f *follower) judgeBlocked(w *write) {
	coverage, last := &f.report.Coverage, f.last
	coverage.Blocked++
	switch {
	case len(w.Request) == 0:
		coverage.BlockedNoRequest++
	case last == nil, last.seeded && w.Time.Before(last.pod.CreationTimestamp.Time):
		coverage.BlockedNoHistory++
	default:
		findings, isSure := f.agreedFindings(w, f.readings(w))
		if !isSure {
			coverage.BlockedUnclear++
			return
		}
		coverage.BlockedJudged++
		f.addUpdate(w, last.placed(), findings)
	}
}

// readings returns the updates that w can have been. It reached stillpod, so Kubernetes had found
// it valid, and it changed something.
func (f *follower) readings(w *write) (updates []validation.Update) {
	last := f.last
	if last.staleStatus && w.Subresource == validation.Status {
		return nil
	}
	old := last.placed()
	var sent []*corev1.Pod
	if !w.Replaces {
		sent = patched(f.pods, old, w.Request)
	} else if pod, err := f.pods.pod(w.Request); err == nil {
		var caughtUp bool
		if old, caughtUp = last.withUnloggedChanges(pod); caughtUp || !last.isBehind(w, pod) {
			sent = append(sent, pod)
		}
	}
	for _, pod := range sent {
		pod.ResourceVersion, pod.Generation = old.ResourceVersion, old.Generation
		alignChangedIPs(&old.Status, &pod.Status)
		update := validation.NewUpdate(w.Subresource, old, pod)
		if _, new := update.Pods(); !diff.Equal(old, new) && !breaksARule(w, old, new) {
			updates = append(updates, update)
		}
	}
	return updates
}

// agreedFindings returns what every reading finds. A denial among that settles the matter.
// Without one, it is sure only if nothing more can have been in the request.
func (f *follower) agreedFindings(w *write, readings []validation.Update) (agreed []policy.Finding, isSure bool) {
	if len(readings) == 0 {
		return nil, false
	}
	// An apply also removes what its manager applied before, which the log does not record.
	isSure = !w.Block.Mutated && !f.last.staleMetadata && (!w.Applies || f.last.neverApplied)
	type change struct{ guard, field, key string }
	for i, update := range readings {
		findings, found := f.findings(w, update), map[change]bool{}
		isSure = isSure && !slices.ContainsFunc(findings, denies) && f.explains(w.Block, findings)
		for _, finding := range findings {
			found[change{finding.Guard, finding.Field, finding.Match}] = true
		}
		if i == 0 {
			agreed = findings
		}
		agreed = slices.DeleteFunc(agreed, func(x policy.Finding) bool { return !found[change{x.Guard, x.Field, x.Match}] })
	}
	return agreed, isSure || slices.ContainsFunc(agreed, denies)
}

// explains reports whether each guard that refused the request fires again, unless the profile
// gives it no cause to. Which keys are frozen differs between policies, so that guard proves nothing.
func (f *follower) explains(b *block, findings []policy.Finding) bool {
	const frozen = "frozen"
	if f.last.node() == "" && !f.Profile.ChecksUnscheduled() && b.Profile != f.Profile.Name() {
		return true
	}
	return !slices.ContainsFunc(b.Guards, func(guard string) bool {
		fired := slices.ContainsFunc(findings, func(x policy.Finding) bool { return x.Guard == guard || x.Guard == frozen })
		return !fired && guard != frozen && f.Profile.Action(guard) != policy.Off
	})
}
