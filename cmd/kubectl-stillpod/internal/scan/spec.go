package scan

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

func (e *examination) examineSpec() {
	for i, container := range e.Spec.EphemeralContainers {
		e.report("debug", "", fmt.Sprintf("spec.ephemeralContainers[%d]", i), e.record.laterWriter(containerPath("ephemeralContainers", container.Name)),
			fmt.Sprintf("debug container %s runs %q", container.Name, container.Image))
	}
	edits := e.Generation - 1
	if e.DeletionTimestamp != nil {
		edits-- // Deletion takes a generation too.
	}
	// A manager also takes a field by sending a value that admission then puts back. Before 1.33 pods had no generation.
	if edits <= 0 && e.Generation != 0 {
		return
	}

	edits -= int64(len(e.Spec.EphemeralContainers))
	unexplained := edits > 0 && !e.record.othersWroteSpec()
	creatorSuspected := edits > 0 && (e.creatorMayHaveEdited() || unexplained && !e.mayHaveBeenGated())
	before := len(e.findings)
	for _, c := range e.containers() {
		e.examineImage(c, creatorSuspected)
		e.examineResources(c.field, containerPath(c.list, c.Name), &c.Resources)
	}
	if e.Spec.Resources != nil {
		e.examineResources("spec", fieldpath.MakePathOrDie("spec"), e.Spec.Resources)
	}
	if by := e.record.laterWriter(fieldpath.MakePathOrDie("spec", "tolerations")); by != nil {
		e.report("tolerations", "", "spec.tolerations", by, "a toleration was added or changed")
	}
	if by := e.record.laterWriter(fieldpath.MakePathOrDie("spec", "activeDeadlineSeconds")); by != nil && e.Spec.ActiveDeadlineSeconds != nil {
		e.report("deadline", "", "spec.activeDeadlineSeconds", by, fmt.Sprint("set to ", *e.Spec.ActiveDeadlineSeconds))
	}
	// A controller's entry moves whenever it adopts or relabels, so beside a gate and a matching template that proves nothing.
	excused := e.mayHaveBeenGated() && e.template != nil && e.record.creator != nil
	if len(e.findings) == before && unexplained && creatorSuspected && !excused {
		e.reportGeneration()
	}
}

// A container knows where it is in its pod.
type container struct {
	*corev1.Container
	list, field string
}

func (e *examination) containers() (all []container) {
	for i := range e.Spec.InitContainers {
		all = append(all, container{&e.Spec.InitContainers[i], "initContainers", fmt.Sprintf("spec.initContainers[%d]", i)})
	}
	for i := range e.Spec.Containers {
		all = append(all, container{&e.Spec.Containers[i], "containers", fmt.Sprintf("spec.containers[%d]", i)})
	}
	return all
}

// examineImage does not go by the template alone, since admission can rewrite an image at creation.
func (e *examination) examineImage(c container, creatorSuspected bool) {
	reason, differs := fmt.Sprintf("set to %q", c.Image), false
	if e.template != nil {
		if want, inTemplate := e.template.images[c.Name]; inTemplate && want != c.Image {
			reason, differs = reason+e.template.has(want), true
		}
	}
	if by := e.record.laterWriter(containerPath(c.list, c.Name, "image")); by != nil {
		e.report("image", "", c.field+".image", by, reason)
	} else if differs && creatorSuspected {
		e.report("image", "", c.field+".image", e.record.creator, reason)
	}
}

func (e *examination) examineResources(field string, path fieldpath.Path, resources *corev1.ResourceRequirements) {
	examine := func(list string, amounts corev1.ResourceList) {
		for _, name := range slices.Sorted(maps.Keys(amounts)) {
			if by := e.record.laterWriter(slices.Concat(path, fieldpath.MakePathOrDie("resources", list, string(name)))); by != nil && by.Subresource == "resize" {
				e.report("resize", "", fmt.Sprintf("%s.resources.%s[%s]", field, list, name), by, "resized to "+new(amounts[name]).String())
			}
		}
	}
	examine("requests", resources.Requests)
	examine("limits", resources.Limits)
}

// mayHaveBeenGated matters because removing a scheduling gate takes a generation and leaves no
// record. A gated pod has this condition from the start, and cannot be created on a node.
func (e *examination) mayHaveBeenGated() bool {
	return !e.record.creatorOwns(fieldpath.MakePathOrDie("spec", "nodeName")) &&
		slices.ContainsFunc(e.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodScheduled })
}

// reportGeneration is for a change that only the generation shows, as when kubectl apply has
// both created a pod and edited it. It names the image if nothing else can have changed.
func (e *examination) reportGeneration() {
	reason := fmt.Sprintf("the spec is at generation %d, and only the pod's creator has written to it", e.Generation)
	if e.record.creator == nil {
		reason = fmt.Sprintf("the spec is at generation %d, and the record of who changed it is gone", e.Generation)
	}
	if e.mayHaveBeenGated() {
		reason += "; removing a scheduling gate looks the same"
	}
	containers := e.containers()
	if e.record.creator != nil && len(containers) == 1 && e.Spec.ActiveDeadlineSeconds == nil && e.Spec.Resources == nil &&
		!e.record.creatorOwns(fieldpath.MakePathOrDie("spec", "tolerations")) {
		e.report("image", "", containers[0].field+".image", e.record.creator, reason)
	} else {
		e.report("unknown", "", "spec", e.record.creator, reason)
	}
}
