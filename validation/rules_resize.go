package validation

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const ruleResizeValue = "resize-value"

// checkResize works like checkSpec: what may change is judged and put back, and the rest is immutable.
func checkResize(r *reporter, old, new *corev1.Pod) {
	path := field.NewPath("spec")
	if reason := whyNotResizable(old); reason != "" {
		r.forbid(rule{"resize-unsupported", r.elsewhere("the new resources")}, path, reason)
		return
	}

	claims := sets.New[string]()
	for _, claim := range old.Spec.ResourceClaims {
		claims.Insert(claim.Name)
	}
	rest := new.Spec
	rest.InitContainers = checkResizedContainers(r, path.Child("initContainers"), old.Spec.InitContainers, new.Spec.InitContainers, claims)
	rest.Containers = checkResizedContainers(r, path.Child("containers"), old.Spec.Containers, new.Spec.Containers, claims)
	rest.Volumes = withOldMemoryVolumeSizes(old.Spec.Volumes, new.Spec.Volumes)
	if new.Spec.Resources != nil {
		remaining := checkRequirements(r, path.Child("resources"), *cmp.Or(old.Spec.Resources, &corev1.ResourceRequirements{}), *new.Spec.Resources)
		rest.Resources = &remaining
		if old.Spec.Resources == nil && diff.Equal(&remaining, &corev1.ResourceRequirements{}) {
			rest.Resources = nil
		}
	}
	for change := range diff.Changes(path, &old.Spec, &rest) {
		r.immutable(rule{"resize-immutable", "resize only cpu and memory; for anything else, " + r.elsewhere("the change")}, change)
	}

	if sameNames(old.Spec.InitContainers, new.Spec.InitContainers) && sameNames(old.Spec.Containers, new.Spec.Containers) {
		checkInitContainerRestarts(r, path.Child("initContainers"), old.Spec.InitContainers, new.Spec.InitContainers)
		checkPodCoversContainers(r, path, &new.Spec)
		checkQOSClass(r, path, old, new)
	}
}

func whyNotResizable(pod *corev1.Pod) string {
	statuses := pod.Status.ContainerStatuses
	running := slices.IndexFunc(statuses, func(status corev1.ContainerStatus) bool { return status.State.Running != nil })
	switch {
	case isMirror(pod):
		return "a static pod cannot be resized"
	case pod.Spec.OS != nil && pod.Spec.OS.Name == corev1.Windows:
		return "a Windows pod cannot be resized"
	case running >= 0 && statuses[running].Resources == nil:
		return "the node reports no resources for a running container, so it cannot resize"
	default:
		return ""
	}
}

func checkResizedContainers(r *reporter, path *field.Path, old, new []corev1.Container, claims sets.Set[string]) []corev1.Container {
	if !sameNames(old, new) {
		return new
	}
	rest := slices.Clone(new)
	for i := range new {
		rest[i].Resources = checkRequirements(r, path.Index(i).Child("resources"), old[i].Resources, new[i].Resources)
		// Up to 1.36, a container with no claims can gain ones that the pod declares.
		undeclared := func(claim corev1.ResourceClaim) bool { return !claims.Has(claim.Name) }
		if len(old[i].Resources.Claims) == 0 && !slices.ContainsFunc(new[i].Resources.Claims, undeclared) {
			rest[i].Resources.Claims = nil
		}
	}
	return rest
}

// checkRequirements judges cpu and memory, and returns new with their old values.
func checkRequirements(r *reporter, path *field.Path, old, new corev1.ResourceRequirements) corev1.ResourceRequirements {
	if diff.Equal(&old, &new) {
		return new
	}
	for _, name := range resizable() {
		request := new.Requests[name]
		if limit, limited := new.Limits[name]; limited && request.Sign() > 0 && request.Cmp(limit) > 0 {
			r.invalid(rule{ruleResizeValue, "raise the limit or lower the request"}, path.Child("requests").Key(string(name)),
				fmt.Sprintf("%s is above the limit of %s", &request, &limit))
		}
	}
	new.Requests = checkResourceList(r, path.Child("requests"), old.Requests, new.Requests)
	new.Limits = checkResourceList(r, path.Child("limits"), old.Limits, new.Limits)
	return new
}

func checkResourceList(r *reporter, path *field.Path, old, new corev1.ResourceList) corev1.ResourceList {
	rest := corev1.ResourceList{}
	maps.Copy(rest, new)
	for _, name := range resizable() {
		before, stored := old[name]
		after, kept := new[name]
		if stored && !kept {
			r.forbid(rule{"resize-removed", "keep it, with a new value if you like, or " + r.elsewhere("the new resources")}, path.Key(string(name)),
				"removed, but a request or limit can only be added or changed")
		}
		if after.Sign() < 0 {
			r.invalid(rule{ruleResizeValue, remedyFixValue}, path.Key(string(name)), "must not be negative")
		}
		delete(rest, name)
		if stored {
			rest[name] = before
		}
	}
	return rest
}

func resizable() []corev1.ResourceName {
	return []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
}

func checkInitContainerRestarts(r *reporter, path *field.Path, old, new []corev1.Container) {
	for i := range new {
		restarts := slices.ContainsFunc(new[i].ResizePolicy, func(policy corev1.ContainerResizePolicy) bool {
			return policy.RestartPolicy == corev1.RestartContainer
		})
		if restarts && !isSidecar(&new[i]) && !diff.Equal(&old[i].Resources, &new[i].Resources) {
			r.forbid(rule{"resize-unsupported", r.elsewhere("the new resources")}, path.Index(i).Child("resources"),
				"init container "+text.Quote(new[i].Name)+" has the resize policy RestartContainer, and only a sidecar can restart")
		}
	}
}

// withOldMemoryVolumeSizes hides the one change that a volume allows: a memory-backed emptyDir
// changing its limit. From 1.38 it can also gain or lose one.
func withOldMemoryVolumeSizes(old, new []corev1.Volume) []corev1.Volume {
	inMemory := func(dir *corev1.EmptyDirVolumeSource) bool {
		return dir != nil && dir.Medium == corev1.StorageMediumMemory && (dir.SizeLimit == nil || dir.SizeLimit.Sign() >= 0)
	}
	rest := slices.Clone(new)
	for i := range min(len(old), len(new)) {
		if inMemory(old[i].EmptyDir) && inMemory(new[i].EmptyDir) {
			dir := *new[i].EmptyDir
			dir.SizeLimit = old[i].EmptyDir.SizeLimit
			rest[i].EmptyDir = &dir
		}
	}
	return rest
}
