package guards

import (
	"maps"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
)

// Some labels and annotations carry a device allocation, a network identity or a selector, and
// only the operator knows which.
func frozen() guard.Guard {
	return guard.Guard{
		Name:            "frozen",
		On:              []validation.Subresource{validation.Main, validation.Status},
		Reads:           []string{"metadata.labels", "metadata.annotations"},
		NeedsFrozenKeys: true,
		Remedy:          "put the change in the pod's workload, or recreate the pod",
		Find:            findFrozen,
	}
}

func findFrozen(e guard.Edit) (changes []guard.Change) {
	entries := 0
	changedKeys := func(frozen *guard.Matcher, old, new map[string]string) []string {
		if frozen.Empty() || maps.Equal(old, new) {
			return nil
		}
		entries += max(len(old), len(new))
		return diff.Keys(old, new)
	}
	labels := changedKeys(&e.Frozen.Labels, e.Old.Labels, e.New.Labels)
	annotations := changedKeys(&e.Frozen.Annotations, e.Old.Annotations, e.New.Annotations)
	changed := len(labels) + len(annotations)
	if max(entries, changed) > limit.MapEntries {
		return tooLong("metadata")
	}

	remedy := throughOwner(e, "the change")
	report := func(keys []string, frozen *guard.Matcher, describe func(guard.Edit, string, string, string) guard.Change) {
		for _, key := range keys {
			if steps := limit.FrozenSteps / changed; frozen.SurelyHas(key, steps) {
				changes = append(changes, describe(e, key, ", but the policy freezes this key", remedy()))
			} else if frozen.MayHave(key, steps) {
				changes = append(changes, describe(e, key, ", among too many keys to tell whether the policy freezes it", "change fewer keys at a time"))
			}
		}
	}
	report(labels, &e.Frozen.Labels, labelChange)
	report(annotations, &e.Frozen.Annotations, annotationChange)
	return changes
}
