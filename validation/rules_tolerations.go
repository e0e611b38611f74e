package validation

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// checkTolerations allows additions, any order, and any change to tolerationSeconds.
func checkTolerations(r *reporter, path *field.Path, old, new []corev1.Toleration) {
	if diff.Equal(&old, &new) {
		return
	}
	stored, kept := tolerationSet(old), tolerationSet(new)
	var lost []string
	for _, toleration := range old {
		if _, present := kept[withoutSeconds(toleration)]; present {
			continue
		}
		if toleration.Key == "" {
			lost = append(lost, "every taint")
		} else {
			lost = append(lost, toleration.Key)
		}
	}
	if len(lost) > 0 {
		remedy := "keep every stored toleration in the list; to drop one, " + r.elsewhere("the new tolerations")
		if slices.ContainsFunc(new, func(toleration corev1.Toleration) bool {
			_, known := stored[withoutSeconds(toleration)]
			return !known
		}) {
			remedy = "a patch replaces the whole list, so send every stored toleration beside the new one; only tolerationSeconds can change"
		}
		r.forbid(rule{"toleration-removed", remedy}, path, "lost or altered the toleration of "+text.List(lost))
	}
	for i, toleration := range new {
		hadSeconds, known := stored[withoutSeconds(toleration)]
		if !known || toleration.TolerationSeconds != nil && !hadSeconds {
			checkToleration(r, path.Index(i), toleration)
		}
	}
}

// tolerationSet maps each toleration, less its seconds, to whether it has any.
func tolerationSet(tolerations []corev1.Toleration) map[corev1.Toleration]bool {
	set := make(map[corev1.Toleration]bool, len(tolerations))
	for _, toleration := range tolerations {
		key := withoutSeconds(toleration)
		set[key] = set[key] || toleration.TolerationSeconds != nil
	}
	return set
}

func withoutSeconds(toleration corev1.Toleration) corev1.Toleration {
	toleration.TolerationSeconds = nil
	return toleration
}

func checkToleration(r *reporter, path *field.Path, toleration corev1.Toleration) {
	broken := rule{"toleration-value", remedyFixValue}
	if toleration.Key != "" {
		r.invalid(broken, path.Child("key"), content.IsLabelKey(toleration.Key)...)
	} else if toleration.Operator != corev1.TolerationOpExists {
		r.invalid(broken, path.Child("operator"), "a toleration with no key needs the operator Exists")
	}

	switch toleration.Operator {
	case "", corev1.TolerationOpEqual:
		r.invalid(broken, path.Child("value"), content.IsLabelValue(toleration.Value)...)
	case corev1.TolerationOpExists:
		if toleration.Value != "" {
			r.invalid(broken, path.Child("value"), "the operator Exists takes no value")
		}
	case corev1.TolerationOpLt, corev1.TolerationOpGt:
		if n, err := strconv.ParseInt(toleration.Value, 10, 64); err != nil || strconv.FormatInt(n, 10) != toleration.Value {
			r.invalid(broken, path.Child("value"), "the operators Lt and Gt take a plain 64-bit integer")
		}
	default:
		r.invalid(broken, path.Child("operator"), "must be Equal, Exists, Lt or Gt")
	}

	switch toleration.Effect {
	case corev1.TaintEffectNoExecute:
	case "", corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule:
		if toleration.TolerationSeconds != nil {
			r.invalid(broken, path.Child("tolerationSeconds"), "needs the effect NoExecute")
		}
	default:
		r.invalid(broken, path.Child("effect"), "must be NoSchedule, PreferNoSchedule or NoExecute")
	}
}
