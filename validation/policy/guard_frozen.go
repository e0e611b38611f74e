package policy

import (
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const guardFrozen = "frozen"

// frozenKeys are a profile's. They are empty while its frozen guard is off.
type frozenKeys struct{ labels, annotations glob.Set }

// frozenGuard: some labels and annotations carry a device allocation, a network identity or a
// selector, and only the operator knows which.
func frozenGuard() guard {
	const consequence = ", but the policy freezes this key"
	return guard{
		name:  guardFrozen,
		on:    []validation.Subresource{validation.Main, validation.Status},
		reads: []string{"metadata.labels", "metadata.annotations"},
		find: func(e edit, report func(change)) {
			if e.frozen.labels.Empty() && e.frozen.annotations.Empty() {
				return
			}
			remedy := e.throughOwner("the change")
			for _, key := range diff.Keys(e.old.Labels, e.new.Labels) {
				if e.frozen.labels.Has(key) {
					report(e.labelChange(key, consequence, remedy()))
				}
			}
			for _, key := range diff.Keys(e.old.Annotations, e.new.Annotations) {
				if e.frozen.annotations.Has(key) {
					report(e.annotationChange(key, consequence, remedy()))
				}
			}
		},
		cel: guardCEL{
			sign: frozenChanged("LABELS", "labels") + " ||\n" + frozenChanged("ANNOTATIONS", "annotations"),
			keys: "(" + frozenChanged("LABELS", "labels") + " ?" + indented(changedKeys("labels", "key.matches(FROZEN_LABELS)")) + " : []) +\n" +
				"(" + frozenChanged("ANNOTATIONS", "annotations") + " ?" + indented(changedKeys("annotations", "key.matches(FROZEN_ANNOTATIONS)")) + " : [])",
			subject: "'key ' + key",
			remedy:  "put the change in the pod's workload, or recreate the pod",
		},
		examples: []example{
			{name: "a label removed", change: removeLabel("pinned"), fires: []string{"pinned"}},
			{name: "a label added through status", on: validation.Status, change: setLabel("pinned.example.com/zone", ""), fires: []string{"pinned.example.com/zone"}},
			{
				name: "an annotation changed", given: setAnnotation("devices.example.com/gpu", "0"), change: setAnnotation("devices.example.com/gpu", "1"),
				fires: []string{"devices.example.com/gpu"},
			},
			{name: "an annotation removed", given: setAnnotation("devices.example.com/gpu", "0"), change: removeAnnotations, fires: []string{"devices.example.com/gpu"}},
			{name: "a label with a frozen annotation's key", change: setLabel("devices.example.com/gpu", "1")},
			{name: "an annotation with a frozen label's key", change: setAnnotation("pinned", "no")},
			{name: "a key that only starts like one", change: setLabel("pinned-by", "me")},
		},
	}
}

func frozenChanged(placeholder, field string) string {
	return "FREEZES_" + placeholder + " && " + differs("POD.metadata.?"+field)
}

// annotationChange leaves out the values, which may be secrets.
func (e edit) annotationChange(key, consequence, remedy string) change {
	how := "changed"
	if _, stored := e.old.Annotations[key]; !stored {
		how = "added"
	} else if _, kept := e.new.Annotations[key]; !kept {
		how = "removed"
	}
	return change{field: "metadata.annotations[" + text.Plain(key) + "]", key: key, reason: how + consequence, remedy: remedy}
}
