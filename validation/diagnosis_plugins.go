package validation

import (
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/origin"
)

// A suspect is a cause, with a clause that names it and its cure.
type suspect struct {
	cause  Cause
	advice string
}

const anyMutator = "look for a mutating webhook, policy or plugin that also runs on UPDATE, and limit it to CREATE"

// findPlugins looks for the work of the three built-in admission plugins that can get an update
// refused, and returns a plugin for each origin that has one. It corrects the origin of the findings
// about which a plugin's traces say more than the record.
func (u Update) findPlugins(findings []origin.Finding) map[origin.Origin]suspect {
	found := map[origin.Origin]suspect{}
	limitRanged, merged := u.limitRangerRan(), u.tolerationsWereMerged(u.new.Spec.Tolerations)
	forcedPuller, tolerationMerger := sync.OnceValue(u.forcedPuller), sync.OnceValue(u.tolerationMerger)
	for i := range findings {
		f := &findings[i]
		switch path := f.Path.String(); {
		case limitRanged && isContainerResource(path) && (f.Origin == origin.Admission || f.Origin == origin.Unknown && f.Kind == diff.Added):
			f.Origin = origin.Admission
			found[f.Origin] = suspect{CausePlugin, "the LimitRanger plugin added the defaults of a LimitRange that is newer than the pod; " +
				"recreate the pod, or drop those defaults"}
		case merged && strings.HasPrefix(path, "spec.tolerations"):
			if f.Origin == origin.Caller {
				f.Origin = origin.Unknown // The list is recorded as a whole, and both may have changed it.
			}
			found[f.Origin] = tolerationMerger()
		case f.Origin != origin.Caller && u.subresource == Main && isForcedPull(f.Change):
			found[f.Origin] = forcedPuller()
		}
	}
	return found
}

// limitRangerRan looks for the plugin's note of the defaults that it set. Of all updates, it edits only a resize.
func (u Update) limitRangerRan() bool {
	const note = "kubernetes.io/limit-ranger"
	return u.subresource == Resize && u.sent.Annotations[note] != u.old.Annotations[note] && u.sent.Annotations[note] != ""
}

func isContainerResource(path string) bool {
	return strings.Contains(path, "].resources.requests[") || strings.Contains(path, "].resources.limits[")
}

func isForcedPull(change diff.Change) bool {
	path := change.Path.String()
	return change.To == `"`+string(corev1.PullAlways)+`"` && (strings.HasSuffix(path, ".imagePullPolicy") || strings.HasSuffix(path, ".image.pullPolicy"))
}

// forcedPuller tells AlwaysPullImages, which acts on an update only if it has a new image, from its imitators.
func (u Update) forcedPuller() suspect {
	stored := map[string]bool{}
	for _, container := range slices.Concat(u.old.Spec.InitContainers, u.old.Spec.Containers) {
		stored[container.Image] = true
	}
	isNew := func(container corev1.Container) bool { return container.Image != "" && !stored[container.Image] }
	if slices.ContainsFunc(u.new.Spec.InitContainers, isNew) || slices.ContainsFunc(u.new.Spec.Containers, isNew) {
		return suspect{CausePlugin, "the AlwaysPullImages plugin sets every pull policy to Always when an image changes; " +
			"recreate the pod with the new image"}
	}
	return suspect{CauseMutatingWebhook, "a mutating webhook or policy forces pulls, as the AlwaysPullImages plugin does for a new image; limit it to CREATE"}
}

// tolerationMerger tells an update that adds the wider toleration from a pod that has always had both.
// A later plugin can add the wider one at creation, and then does so to the next pod too.
func (u Update) tolerationMerger() suspect {
	const dropped = "the PodTolerationRestriction plugin dropped a toleration that another one covers; "
	stored := tolerationSet(u.old.Spec.Tolerations)
	kept := slices.DeleteFunc(slices.Clone(u.new.Spec.Tolerations), func(t corev1.Toleration) bool { _, had := stored[withoutSeconds(t)]; return !had })
	if u.tolerationsWereMerged(kept) {
		return suspect{CausePlugin, dropped + "in the pod's template, give it the operator Exists"}
	}
	return suspect{CausePlugin, dropped + "add none that covers a stored one, or recreate the pod"}
}

// tolerationsWereMerged recognises what PodTolerationRestriction leaves: memory pressure is
// tolerated, and each toleration that has gone is covered by one that is left.
func (u Update) tolerationsWereMerged(left []corev1.Toleration) bool {
	if u.subresource != Main {
		return false
	}
	kept := tolerationSet(left)
	covered := func(t corev1.Toleration) bool {
		for _, effect := range []corev1.TaintEffect{t.Effect, ""} {
			for _, wider := range []corev1.Toleration{
				{Operator: corev1.TolerationOpExists, Effect: effect},
				{Key: t.Key, Operator: corev1.TolerationOpExists, Effect: effect},
				{Key: t.Key, Operator: corev1.TolerationOpEqual, Value: t.Value, Effect: effect},
				{Key: t.Key, Value: t.Value, Effect: effect},
			} {
				if _, present := kept[wider]; present && (wider.Operator == corev1.TolerationOpExists || t.Operator == corev1.TolerationOpEqual) {
					return true
				}
			}
		}
		return false
	}
	lostOne := false
	for _, toleration := range u.old.Spec.Tolerations {
		if _, present := kept[withoutSeconds(toleration)]; !present {
			if !covered(toleration) {
				return false
			}
			lostOne = true
		}
	}
	return lostOne && covered(corev1.Toleration{Key: corev1.TaintNodeMemoryPressure, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
}
