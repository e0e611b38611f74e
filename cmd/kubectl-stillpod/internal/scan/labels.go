package scan

import (
	"fmt"
	"maps"
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/selection"
)

func labelPath(key string) fieldpath.Path { return fieldpath.MakePathOrDie("metadata", "labels", key) }

func labelField(key string) string { return "metadata.labels[" + key + "]" }

func (e *examination) examineLabels() {
	var wanted map[string]string
	if e.template != nil {
		wanted = e.template.labels
	}
	report := func(key string, by *entry, reason string) {
		e.report(guardOfLabel(key), key, labelField(key), by, reason)
		if e.labelsBefore == nil {
			e.labelsBefore = map[string]string{}
			maps.Copy(e.labelsBefore, e.Labels)
		}
		// The record keeps no earlier value, so a label that the template lacks counts as added.
		if want, inTemplate := wanted[key]; inTemplate {
			e.labelsBefore[key] = want
		} else {
			delete(e.labelsBefore, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(e.Labels)) {
		want, inTemplate := wanted[key]
		reason, differs := fmt.Sprintf("set to %q", e.Labels[key]), inTemplate && want != e.Labels[key]
		if differs {
			reason += e.template.has(want)
		}
		if by := e.record.outsider(labelPath(key)); by != nil {
			report(key, by, reason)
		} else if differs && e.creatorMayHaveEdited() {
			report(key, e.record.creator, reason)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		// If admission dropped it at creation, the creator still owns it.
		if _, kept := e.Labels[key]; !kept && !e.record.creatorOwns(labelPath(key)) {
			report(key, nil, "removed"+e.template.has(wanted[key]))
		}
	}
}

// nameSelectors adds each selector that the pod has entered or left to the findings of the labels that moved it.
func (e *examination) nameSelectors(selectors selection.Selectors) {
	byField := map[string][]selection.Change{}
	for _, change := range selectors.Between(e.labelsBefore, e.Labels) {
		for _, key := range change.Labels {
			byField[labelField(key)] = append(byField[labelField(key)], change)
		}
	}
	for i := range e.findings {
		e.findings[i].Selectors = byField[e.findings[i].Field]
	}
}
