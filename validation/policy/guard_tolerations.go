package policy

import (
	"math"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const forever = math.MaxInt64

// tolerationsCondition takes quadratic time, so it leaves a long list to the server.
const tolerationsCondition = `object.spec.?tolerations != oldObject.spec.?tolerations && (
  size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
  object.spec.?tolerations.orValue([]).exists(t,
    [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
      u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
      size(alike[0]) == 0
        ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
          !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
        : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
          (t == alike[1][0] || !(t in alike[0])))))`

// tolerationsGuard reads spec.tolerations.
//
// A NoExecute taint is how a node is cleared, and a pod that tolerates it stays.
func tolerationsGuard() guard {
	return guard{
		name:      "tolerations",
		on:        []validation.Subresource{validation.Main},
		condition: tolerationsCondition,
		find: func(old, new *corev1.Pod, report func(change)) {
			if diff.Equal(&old.Spec.Tolerations, &new.Spec.Tolerations) {
				return
			}
			// Among repeats the first one counts, so that is the one to hold a new entry to.
			stored := map[corev1.Toleration]int64{}
			for _, toleration := range old.Spec.Tolerations {
				identity, seconds := splitSeconds(toleration)
				if _, repeat := stored[identity]; !repeat {
					stored[identity] = seconds
				}
			}
			unchanged := unchangedRepeats(old.Spec.Tolerations)
			for i, toleration := range new.Spec.Tolerations {
				identity, seconds := splitSeconds(toleration)
				before, known := stored[identity]
				coversNoExecute := toleration.Effect == "" || toleration.Effect == corev1.TaintEffectNoExecute
				if unchanged(identity, seconds) || known && seconds <= before || !known && (!coversNoExecute || isFiniteDefault(toleration)) {
					continue
				}
				reason := "tolerates " + describeTaint(toleration) + " " + describeDelay(seconds)
				if known {
					reason += " instead of " + describeDelay(before)
				}
				report(change{
					field:  "spec.tolerations[" + strconv.Itoa(i) + "]",
					match:  toleration.Key,
					reason: reason + ", so the pod stays on a node that is being cleared",
					remedy: throughOwner(old, "the toleration"),
				})
			}
		},
	}
}

// unchangedRepeats returns a test, to be called for each new entry in order, of whether it is a
// stored entry that still comes after the first of its kind.
func unchangedRepeats(old []corev1.Toleration) func(identity corev1.Toleration, seconds int64) bool {
	type entry struct {
		identity corev1.Toleration
		seconds  int64
	}
	stored, seen := map[entry]bool{}, map[corev1.Toleration]bool{}
	for _, toleration := range old {
		identity, seconds := splitSeconds(toleration)
		stored[entry{identity, seconds}] = true
	}
	return func(identity corev1.Toleration, seconds int64) bool {
		repeat := seen[identity]
		seen[identity] = true
		return repeat && stored[entry{identity, seconds}]
	}
}

func splitSeconds(toleration corev1.Toleration) (identity corev1.Toleration, seconds int64) {
	seconds = forever
	if toleration.TolerationSeconds != nil {
		seconds = *toleration.TolerationSeconds
	}
	toleration.TolerationSeconds = nil
	return toleration, seconds
}

// isFiniteDefault spots the two tolerations that the API server adds, under the caller's name,
// to any update that lacks them.
func isFiniteDefault(toleration corev1.Toleration) bool {
	return (toleration.Key == corev1.TaintNodeNotReady || toleration.Key == corev1.TaintNodeUnreachable) &&
		toleration.TolerationSeconds != nil
}

func describeTaint(toleration corev1.Toleration) string {
	if toleration.Key == "" {
		return "every taint"
	}
	return "the taint " + text.Quote(toleration.Key)
}

func describeDelay(seconds int64) string {
	if seconds == forever {
		return "forever"
	}
	return "for " + strconv.FormatInt(seconds, 10) + "s"
}
