package scan

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/validation/managedfields"
)

type entry = metav1.ManagedFieldsEntry

// A record is a pod's managedFields, told apart into its creation and what came later. The API
// server makes each entry before admission runs, so what admission added belongs to nobody.
type record struct {
	managedfields.Record
	// creator is nil if the record was cleared.
	creator *entry
}

// readRecord knows the creator by its containers' names, which no update can change and so take
// over. Time would not do: an entry has only its manager's latest, to the second.
func readRecord(pod *corev1.Pod) record {
	fields, _ := managedfields.Read(pod.ManagedFields) // One that cannot be read is empty, and is reported as cleared.
	r := record{Record: fields}
	var candidates []entry
	lostImage := map[string]bool{}
	for _, container := range pod.Spec.Containers {
		hasImage := r.Owners(containerPath("containers", container.Name, "image"))
		for _, e := range r.Owners(containerPath("containers", container.Name, "name")) {
			if e.Subresource == "" {
				candidates = append(candidates, e)
				lostImage[e.Manager] = lostImage[e.Manager] || !slices.ContainsFunc(hasImage, sameManager(e))
			}
		}
	}
	// Server-side apply shares the names with whoever applies later. If all have written since, the fullest is the best guess.
	rank := func(e entry) int {
		switch {
		case e.Operation == metav1.ManagedFieldsOperationUpdate:
			return 0
		case wroteAfter(e, pod.CreationTimestamp):
			return 3
		case lostImage[e.Manager]:
			return 1
		default:
			return 2
		}
	}
	if len(candidates) > 0 {
		r.creator = new(slices.MinFunc(candidates, func(a, b entry) int { return cmp.Or(rank(a)-rank(b), b.Size()-a.Size()) }))
	}
	return r
}

func sameManager(a entry) func(entry) bool {
	return func(b entry) bool {
		return a.Manager == b.Manager && a.Operation == b.Operation && a.Subresource == b.Subresource
	}
}

func wroteAfter(e entry, t metav1.Time) bool { return e.Time == nil || e.Time.After(t.Time) }

func byTime(a, b entry) int {
	return cmp.Or(a.Time, &metav1.Time{}).Compare(cmp.Or(b.Time, &metav1.Time{}).Time)
}

func containerPath(list, name string, below ...string) fieldpath.Path {
	path := fieldpath.MakePathOrDie("spec", list, fieldpath.KeyByFields("name", name))
	for i := range below {
		path = append(path, fieldpath.PathElement{FieldName: &below[i]})
	}
	return path
}

func (r record) creatorOwns(path fieldpath.Path) bool {
	return r.creator != nil && slices.ContainsFunc(r.Owners(path), sameManager(*r.creator))
}

// laterWriter returns the manager that took a field from the creator or added it, if one did.
// A later owner that only shares the field applied the value that it had.
func (r record) laterWriter(path fieldpath.Path) *entry {
	owners := r.Owners(path)
	if len(owners) == 0 || r.creator != nil && slices.ContainsFunc(owners, sameManager(*r.creator)) {
		return nil
	}
	return new(slices.MinFunc(owners, byTime))
}

// othersWroteSpec reports whether any manager but the creator can account for a new generation.
// An apply cannot, since it may only have shared what was there.
func (r record) othersWroteSpec() bool {
	return slices.ContainsFunc(r.Owners(fieldpath.MakePathOrDie("spec")), func(e entry) bool {
		shares := e.Operation == metav1.ManagedFieldsOperationApply && e.Subresource == ""
		return !shares && (r.creator == nil || !sameManager(*r.creator)(e))
	})
}

// A manager is named after its program, and k3s and MicroK8s run all of Kubernetes in one.
func isControllerManager(e *entry) bool {
	return slices.Contains([]string{"kube-controller-manager", "k3s", "kubelite"}, e.Manager)
}

// outsider is laterWriter, unless that is the control plane.
func (r record) outsider(path fieldpath.Path) *entry {
	if e := r.laterWriter(path); e != nil && !isControllerManager(e) && e.Manager != "kube-scheduler" && e.Manager != "kubelet" {
		return e
	}
	return nil
}
