package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/stillpod/stillpod/validation/policy"
)

// guardWith returns the guard that watches a key by name, in one of its lists, or "".
func guardWith(key string, list func(policy.Guard) []string) string {
	for _, g := range policy.Catalog() {
		if slices.Contains(list(g), key) {
			return g.Name
		}
	}
	return ""
}

func guardOfLabel(key string) string {
	return cmp.Or(guardWith(key, func(g policy.Guard) []string { return g.LabelKeys }), "labels")
}

func (e *examination) examineOwners() {
	const field = "metadata.ownerReferences"
	for _, owner := range e.OwnerReferences {
		if by := e.record.outsider(ownerPath(owner)); by != nil {
			e.report("owners", owner.Kind, field, by, fmt.Sprintf("owner %s %s was added or changed", owner.Kind, owner.Name))
		}
	}
	if len(e.OwnerReferences) > 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(e.Labels)) {
		if guardOfLabel(key) == "identity-labels" && e.record.laterWriter(labelPath(key)) == nil {
			e.report("owners", "", field, nil, "has a controller's label "+key+", but no owner")
			return
		}
	}
	// A controller lets go of a pod that has lost such a label.
	if e.record.creator != nil && isControllerManager(e.record.creator) && e.GenerateName != "" {
		e.report("owners", "", field, nil, "was made by a controller, but has no owner")
	}
}

func (e *examination) examineAnnotations() {
	for _, key := range slices.Sorted(maps.Keys(e.Annotations)) {
		if by := e.record.outsider(fieldpath.MakePathOrDie("metadata", "annotations", key)); by != nil {
			if guard := guardWith(key, func(g policy.Guard) []string { return g.AnnotationKeys }); guard != "" {
				e.report(guard, key, "metadata.annotations["+key+"]", by, "added or changed")
			}
		}
	}
}

func (e *examination) examineFinalizers() {
	for _, finalizer := range e.Finalizers {
		if by := e.record.outsider(fieldpath.MakePathOrDie("metadata", "finalizers", value.NewValueInterface(finalizer))); by != nil {
			e.report("finalizers", finalizer, "metadata.finalizers", by, fmt.Sprintf("%q was added", finalizer))
		}
	}
}
