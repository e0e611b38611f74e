package guards

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// A pod that grows in place takes capacity that its workload never asked for.
func resize() Guard {
	keys := []string{"cpu", "memory"}
	return Guard{
		Name:    "resize",
		On:      []validation.Subresource{validation.Resize},
		AllKeys: keys,
		Remedy:  "put the new resources in the pod's workload, or recreate the pod",
		Find: func(e Edit) (changes []Change) {
			remedy := throughOwner(e, "the new resources")
			compare := func(path, whose string, before, after *corev1.ResourceRequirements) {
				for _, key := range keys {
					eachGrowth(corev1.ResourceName(key), before, after, func(list, from, to string) {
						changes = append(changes, Change{
							Field:  fmt.Sprintf("%s.resources.%s[%s]", path, list, key),
							Key:    key,
							Reason: fmt.Sprintf("grows from %s to %s for %s", from, to, whose),
							Remedy: remedy(),
						})
					})
				}
			}
			resized := !diff.Equal(e.Old.Spec.Resources, e.New.Spec.Resources)
			eachContainer(e, func(path string, before, after *corev1.Container) {
				resized = resized || !diff.Equal(&before.Resources, &after.Resources)
				if !tooManyContainers(e) {
					compare(path, "container "+text.Quote(after.Name), &before.Resources, &after.Resources)
				}
			})
			volumesChanged := !diff.Identical(&e.Old.Spec.Volumes, &e.New.Spec.Volumes)
			if tooManyContainers(e) && (resized || volumesChanged) {
				return tooLong("spec.containers")
			} else if volumesChanged && len(e.New.Spec.Volumes) > limit.ListEntries {
				return tooLong("spec.volumes")
			}
			none := &corev1.ResourceRequirements{}
			compare("spec", "the pod", cmp.Or(e.Old.Spec.Resources, none), cmp.Or(e.New.Spec.Resources, none))
			return append(changes, grownVolumes(e, remedy)...)
		},
	}
}

func eachGrowth(name corev1.ResourceName, before, after *corev1.ResourceRequirements, visit func(list, from, to string)) {
	if from, to := before.Requests[name], after.Requests[name]; grows(from, to, false) {
		visit("requests", from.String(), to.String())
	}
	// Removing a limit is left to the rules.
	if to, kept := after.Limits[name]; kept && grows(before.Limits[name], to, true) {
		visit("limits", limitText(before.Limits[name]), limitText(to))
	}
}

// grows is grows in resize.cel.
func grows(from, to resource.Quantity, isLimit bool) bool {
	isExtreme := func(text string) bool {
		exponent := strings.TrimLeft(text[strings.LastIndexAny(text, "eE")+1:], "+-")
		return len(text) > 32 || strings.ContainsAny(text, "eE") && len(exponent) >= 3
	}
	switch {
	case from.String() == to.String():
		return false
	case isExtreme(from.String()) || isExtreme(to.String()):
		return true
	case isLimit && (from.IsZero() || to.IsZero()):
		return !from.IsZero()
	default:
		return to.Cmp(from) > 0
	}
}

func limitText(limit resource.Quantity) string {
	if limit.IsZero() {
		return "unlimited"
	}
	return limit.String()
}

// grownVolumes goes by position, since a resize can change nothing about volumes but the limit of one in memory.
func grownVolumes(e Edit, remedy func() string) (changes []Change) {
	limitOf := func(volume corev1.Volume) resource.Quantity {
		return *cmp.Or(cmp.Or(volume.EmptyDir, &corev1.EmptyDirVolumeSource{}).SizeLimit, &resource.Quantity{})
	}
	old, new := e.Old.Spec.Volumes, e.New.Spec.Volumes
	for i := range min(len(old), len(new)) {
		if from, to := limitOf(old[i]), limitOf(new[i]); grows(from, to, true) {
			changes = append(changes, Change{
				Field:  fmt.Sprintf("spec.volumes[%d].emptyDir.sizeLimit", i),
				Key:    "memory",
				Reason: fmt.Sprintf("grows from %s to %s for the memory-backed volume %s", limitText(from), limitText(to), text.Quote(new[i].Name)),
				Remedy: remedy(),
			})
		}
	}
	return changes
}
