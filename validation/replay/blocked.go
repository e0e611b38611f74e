package replay

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/policy"
)

// refuserPattern matches the API server's own words in front of a refusal by one of stillpod's
// objects, or by a webhook of stillpod's that was down. Text from the pod can only come later.
const refuserPattern = `^(pods "[^"]*" is forbidden: ValidatingAdmissionPolicy '|admission webhook "|Internal error occurred: failed calling webhook ")[^'"]*stillpod`

// A block is what the log says of a request that stillpod refused.
type block struct {
	// Profile and Guards are those that the refusal names, if any.
	Profile string
	Guards  []string
	// Mutated is set if a webhook changed the request before stillpod saw it.
	Mutated bool
}

// block returns nil unless the refusal is stillpod's, or may be and does not say whose it is.
func (e *event) block(refuser *regexp.Regexp) *block {
	var reply responseStatus
	decode(e.response, &reply)
	message := cmp.Or(reply.Message, e.status.Message)
	// The API server reads no body from a caller that it has not authorized.
	decision := e.annotations["authorization.k8s.io/decision"]
	byAdmission := e.status.Code == http.StatusForbidden && (decision == "allow" || decision == "" && len(e.request) > 0)
	isOurs := refuser.MatchString(message)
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
func (h *history) judgeBlocked(w *write) {
	coverage, last := &h.report.Coverage, h.last
	coverage.Blocked++
	switch {
	case len(w.Request) == 0:
		coverage.BlockedNoRequest++
	case last == nil, last.seeded && w.Time.Before(last.pod.CreationTimestamp.Time):
		coverage.BlockedNoHistory++
	default:
		findings, isSure := h.agreedFindings(w, h.readings(w))
		if !isSure {
			coverage.BlockedUnclear++
			return
		}
		coverage.BlockedJudged++
		h.addUpdate(w, last.placed(), findings)
	}
}

// readings returns the updates that w can have been. It reached stillpod, so Kubernetes had found
// it valid, and it changed something.
func (h *history) readings(w *write) (updates []validation.Update) {
	last := h.last
	if last.staleStatus && w.Subresource == validation.Status {
		return nil
	}
	old := last.placed()
	var sent []*corev1.Pod
	if !w.Replaces {
		sent = patched(h.pods, old, w.Request)
	} else if pod, err := h.pods.pod(w.Request); err == nil {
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
func (h *history) agreedFindings(w *write, readings []validation.Update) (agreed []policy.Finding, isSure bool) {
	if len(readings) == 0 {
		return nil, false
	}
	// An apply also removes what its manager applied before, which the log does not record.
	isSure = !w.Block.Mutated && !h.last.staleMetadata && (!w.Applies || h.last.neverApplied)
	type change struct{ guard, field, key string }
	for i, update := range readings {
		findings, found := h.findings(w, update), map[change]bool{}
		isSure = isSure && !slices.ContainsFunc(findings, denies) && h.explains(w.Block, findings)
		for _, finding := range findings {
			found[change{finding.Guard, finding.Field, finding.Match}] = true
		}
		if i == 0 {
			agreed = findings
		}
		agreed = slices.DeleteFunc(agreed, func(f policy.Finding) bool { return !found[change{f.Guard, f.Field, f.Match}] })
	}
	return agreed, isSure || slices.ContainsFunc(agreed, denies)
}

// explains reports whether each guard that refused the request fires again, unless the profile
// gives it no cause to. Which keys are frozen differs between policies, so that guard proves nothing.
func (h *history) explains(b *block, findings []policy.Finding) bool {
	const frozen = "frozen"
	if h.last.node() == "" && !h.profile.ChecksUnscheduled() && b.Profile != h.profile.Name() {
		return true
	}
	return !slices.ContainsFunc(b.Guards, func(guard string) bool {
		fired := slices.ContainsFunc(findings, func(f policy.Finding) bool { return f.Guard == guard || f.Guard == frozen })
		return !fired && guard != frozen && h.profile.Action(guard) != policy.Off
	})
}
