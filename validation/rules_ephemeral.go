package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// checkEphemeralContainers allows additions and any order.
func checkEphemeralContainers(r *reporter, old, new *corev1.Pod) {
	path := field.NewPath("spec", "ephemeralContainers")
	if isMirror(old) {
		r.forbid(rule{"static-pod", staticDebugRemedy(old)}, path, "a static pod takes no ephemeral containers")
		return
	}

	stored := map[string]*corev1.EphemeralContainer{}
	for i := range old.Spec.EphemeralContainers {
		stored[old.Spec.EphemeralContainers[i].Name] = &old.Spec.EphemeralContainers[i]
	}
	targets, volumes, seen := sets.New[string](), sets.New[string](), sets.New[string]()
	for _, container := range slices.Concat(old.Spec.InitContainers, old.Spec.Containers) {
		targets.Insert(container.Name)
	}
	for _, volume := range old.Spec.Volumes {
		volumes.Insert(volume.Name)
	}

	fixed := rule{"ephemeral-immutable", remedyNewDebugContainer}
	for i := range new.Spec.EphemeralContainers {
		container := &new.Spec.EphemeralContainers[i]
		switch {
		case seen.Has(container.Name) || targets.Has(container.Name):
			r.invalid(rule{"ephemeral-value", "choose another name"}, path.Index(i).Child("name"), text.Quote(container.Name)+" is taken by another container")
		case stored[container.Name] != nil:
			for change := range diff.Changes(path.Index(i), stored[container.Name], container) {
				r.immutable(fixed, change)
			}
		default:
			checkNewEphemeralContainer(r, path.Index(i), container, targets, volumes)
		}
		seen.Insert(container.Name)
	}
	if lost := sets.List(sets.KeySet(stored).Difference(seen)); len(lost) > 0 {
		r.immutable(rule{fixed.id, lostDebugContainerRemedy(old, new)}, diff.Change{Path: path, Lost: lost})
	}
}

func checkNewEphemeralContainer(r *reporter, path *field.Path, container *corev1.EphemeralContainer, targets, volumes sets.Set[string]) {
	malformed := rule{"ephemeral-value", remedyFixValue}
	r.invalid(malformed, path.Child("name"), content.IsDNS1123Label(container.Name)...)
	checkImage(r, path.Child("image"), container.Image)
	if target := container.TargetContainerName; target != "" && !targets.Has(target) {
		r.invalid(malformed, path.Child("targetContainerName"), "the pod has no container or init container named "+text.Quote(target))
	}

	unsupported := corev1.EphemeralContainerCommon{
		Ports:              container.Ports,
		Resources:          container.Resources,
		ResizePolicy:       container.ResizePolicy,
		RestartPolicy:      container.RestartPolicy,
		RestartPolicyRules: container.RestartPolicyRules,
		LivenessProbe:      container.LivenessProbe,
		ReadinessProbe:     container.ReadinessProbe,
		StartupProbe:       container.StartupProbe,
		Lifecycle:          container.Lifecycle,
	}
	forbid := func(path *field.Path) {
		r.forbid(rule{"ephemeral-field", "leave this field out"}, path, "an ephemeral container cannot have this field")
	}
	for change := range diff.Changes(path, &corev1.EphemeralContainerCommon{}, &unsupported) {
		forbid(change.Path)
	}
	for i, mount := range container.VolumeMounts {
		at := path.Child("volumeMounts").Index(i)
		if !volumes.Has(mount.Name) {
			r.invalid(malformed, at.Child("name"), "the pod has no volume named "+text.Quote(mount.Name))
		}
		if mount.SubPath != "" {
			forbid(at.Child("subPath"))
		}
		if mount.SubPathExpr != "" {
			forbid(at.Child("subPathExpr"))
		}
	}
}
