package guards

import (
	"strconv"
	"sync"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

// onMetadata returns the endpoints that can change labels, annotations and finalizers.
func onMetadata() []validation.Subresource {
	return []validation.Subresource{validation.Main, validation.Status, validation.Dynamic}
}

// throughOwner words the usual remedy, which is to make the change where it gets a rollout. It
// looks for the owner once, however many findings need it.
func throughOwner(e Edit, what string) func() string {
	return sync.OnceValue(func() string { return workload.Advice(e.Old, what) })
}

// tooLong is all that a guard reports of a list that changed and that it does not look into.
func tooLong(field string) []Change {
	return []Change{{
		Field: field, Key: TooLong,
		Reason: "changed, and too long to look into",
		Remedy: "keep it within the limits in stillpod's manual, or recreate the pod",
	}}
}

// changedKeys returns, sorted, those that were added, changed or removed, unless they are past the limits.
func changedKeys(old, new map[string]string) (keys []string, withinLimits bool) {
	keys, characters := diff.Keys(old, new), 0
	for _, key := range keys {
		characters += utf8.RuneCountInString(key)
	}
	return keys, len(keys) == 0 || max(len(old), len(new)) <= limit.MapEntries && len(keys) <= limit.ListEntries && characters <= limit.KeyCharacters
}

func entryChanged(old, new map[string]string, key string) bool {
	before, stored := old[key]
	after, kept := new[key]
	return before != after || stored != kept
}

func labelChange(e Edit, key, consequence, remedy string) Change {
	before, stored := e.Old.Labels[key]
	after, kept := e.New.Labels[key]
	var how string
	switch {
	case !stored:
		how = "set to " + text.Quote(after)
	case !kept:
		how = "removed (it was " + text.Quote(before) + ")"
	default:
		how = "changed from " + text.Quote(before) + " to " + text.Quote(after)
	}
	return Change{Field: "metadata.labels[" + text.Plain(key) + "]", Key: key, Reason: how + consequence, Remedy: remedy}
}

// annotationChange leaves out the values, which may be secrets.
func annotationChange(e Edit, key, consequence, remedy string) Change {
	how := "changed"
	if _, stored := e.Old.Annotations[key]; !stored {
		how = "added"
	} else if _, kept := e.New.Annotations[key]; !kept {
		how = "removed"
	}
	return Change{Field: "metadata.annotations[" + text.Plain(key) + "]", Key: key, Reason: how + consequence, Remedy: remedy}
}

func tooManyContainers(e Edit) bool {
	return len(e.New.Spec.InitContainers)+len(e.New.Spec.Containers) > limit.ListEntries
}

// eachContainer pairs containers by name, so that reordering them is left to the rules.
func eachContainer(e Edit, visit func(path string, before, after *corev1.Container)) {
	pair := func(list string, old, new []corev1.Container) {
		for i, before := range diff.Containers(old, new) {
			visit(list+"["+strconv.Itoa(i)+"]", before, &new[i])
		}
	}
	pair("spec.initContainers", e.Old.Spec.InitContainers, e.New.Spec.InitContainers)
	pair("spec.containers", e.Old.Spec.Containers, e.New.Spec.Containers)
}
