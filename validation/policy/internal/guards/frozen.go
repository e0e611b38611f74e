package guards

import (
	"github.com/stillpod/stillpod/validation/internal/glob"
)

// Some labels and annotations carry a device allocation, a network identity or a selector, and
// only the operator knows which.
func frozen() Guard {
	return Guard{
		Name:            "frozen",
		On:              onMetadata(),
		NeedsFrozenKeys: true,
		Remedy:          "put the change in the pod's workload, or recreate the pod",
		Find:            findFrozen,
	}
}

func findFrozen(e Edit) []Change {
	remedy := throughOwner(e, "the change")
	among := func(field string, frozen glob.List, old, new map[string]string, describe func(Edit, string, string, string) Change) (changes []Change) {
		if frozen.Empty() {
			return nil
		}
		keys, withinLimits := changedKeys(old, new)
		if !withinLimits {
			return tooLong(field)
		}
		for _, key := range keys {
			if frozen.Has(key) {
				changes = append(changes, describe(e, key, ", but the policy freezes this key", remedy()))
			}
		}
		return changes
	}
	return append(among("metadata.labels", e.Frozen.Labels, e.Old.Labels, e.New.Labels, labelChange),
		among("metadata.annotations", e.Frozen.Annotations, e.Old.Annotations, e.New.Annotations, annotationChange)...)
}
