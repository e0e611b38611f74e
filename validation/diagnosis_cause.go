package validation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

// Cause is why an update has a change that Kubernetes refuses.
type Cause string

// The usual causes. Few people change an immutable field on purpose.
const (
	CauseMutatingWebhook Cause = "mutating-webhook"
	CauseOldClient       Cause = "old-client"
	CauseManifest        Cause = "manifest"
	CauseReordered       Cause = "reordered"
)

// The causes that only [Update.Diagnose] gives, since they take evidence.
const (
	CausePlugin Cause = "admission-plugin"
	CauseEdit   Cause = "edit"
)

// LikelyCause guesses from the look of the change. It returns "" unless the update changes an
// immutable part of the spec.
func (u Update) LikelyCause() Cause {
	var immutable, removed, reordered int
	for v := range u.Violations() {
		if v.change == nil || !strings.HasPrefix(v.Field, "spec") {
			continue
		}
		immutable++
		switch {
		case v.change.Kind == diff.Removed:
			removed++
		case v.change.Kind == diff.Reordered && (v.Field == "spec.containers" || v.Field == "spec.initContainers"):
			reordered++
		}
	}
	old, new := &u.old.Spec, &u.new.Spec
	switch {
	case immutable == 0:
		return ""
	case old.NodeName != "" && new.NodeName == "", hasTokenVolume(old) && !hasTokenVolume(new):
		return CauseManifest
	case reordered > 0:
		return CauseReordered
	case removed == immutable:
		return CauseOldClient
	default:
		return CauseMutatingWebhook
	}
}

// hasTokenVolume looks for the volume that the API server adds on creation.
func hasTokenVolume(spec *corev1.PodSpec) bool {
	return slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool {
		return strings.HasPrefix(volume.Name, "kube-api-access-")
	})
}

// Advice describes the cause and its cure in one line.
func (c Cause) Advice() string {
	switch c {
	case CauseMutatingWebhook:
		return "if you did not make this change, the likeliest cause is a mutating webhook that also runs on UPDATE; limit it to CREATE"
	case CauseOldClient:
		return "fields were only removed, so the likeliest cause is an old client dropping fields it does not know; upgrade it, or have it write only what it changes"
	case CauseManifest:
		return "the likeliest cause is a manifest written over a live pod, without what the cluster added to it; use kubectl apply or a patch, not replace"
	case CauseReordered:
		return "the likeliest cause is reordered containers, which Kubernetes compares by position; keep the stored order"
	case CausePlugin:
		return "a built-in admission plugin made this change; recreate the pod"
	case CauseEdit:
		return "the caller made this change"
	default:
		return ""
	}
}
