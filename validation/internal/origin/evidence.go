package origin

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/managedfields"
)

// A verdict is what the record shows of one edit.
type verdict int

const (
	untraced  verdict = iota // the record would be the same whoever made it
	taken                    // the field has a new owner
	dropped                  // it has lost all its owners
	restamped                // it was the caller's already, and the caller has changed some field of its own
	unowned                  // it has a new value, and nobody owns it
	untouched                // its owners are as they were
)

const (
	// recently covers the record's resolution of a second, the admission chain and two clocks' drift.
	recently = 5 * time.Second
	// mergedManager is where the API server moves the fields of the oldest managers, past ten.
	mergedManager = "ancient-changes"
)

type manager struct {
	name, subresource string
	operation         metav1.ManagedFieldsOperationType
}

func managerOf(entry metav1.ManagedFieldsEntry) manager {
	return manager{entry.Manager, entry.Subresource, entry.Operation}
}

type evidence struct {
	old, new managedfields.Record
	// suspects holds the managers that may be the caller, each with the verdict on a field that it owned already.
	suspects map[manager]verdict
	// applied is set if the caller used server-side apply.
	applied bool
}

// findCaller goes by the record, since a review seldom names the caller's manager. Setting or changing
// a field stamps the manager's entry with the time, which within one second leaves no trace.
func (e *evidence) findCaller(u Update) {
	stored := map[manager]metav1.ManagedFieldsEntry{}
	for _, entry := range u.Old.ManagedFields {
		stored[managerOf(entry)] = entry
	}
	e.suspects = map[manager]verdict{}
	for _, entry := range u.New.ManagedFields {
		if entry.Subresource != u.Subresource || entry.Manager == mergedManager {
			continue
		}
		before, known := stored[managerOf(entry)]
		var v verdict
		switch {
		case !known || entry.FieldsV1.Size() > before.FieldsV1.Size():
			v = untraced
		case !entry.Time.Equal(before.Time):
			v = restamped
		default:
			if entry.Time == nil || u.Now.Sub(entry.Time.Time) < recently {
				e.suspects[managerOf(entry)] = untraced
			}
			continue
		}
		e.suspects = map[manager]verdict{managerOf(entry): v}
		e.applied = entry.Operation == metav1.ManagedFieldsOperationApply
		return
	}
}

func (e *evidence) judge(edit edit) verdict {
	before := map[manager]bool{}
	for _, entry := range e.old.Owners(edit.path) {
		before[managerOf(entry)] = true
	}
	after := e.new.Owners(edit.path)
	switch {
	case len(after) == 0 && len(before) > 0:
		return dropped
	case len(after) == 0 && edit.kind == diff.Removed:
		return untraced
	case len(after) == 0:
		return unowned
	case edit.kind == diff.Removed:
		return untouched
	}
	for _, entry := range after {
		// To apply the stored value is to share the field. To apply another is to take it.
		shares := entry.Operation == metav1.ManagedFieldsOperationApply && len(after) > 1 && edit.kind == diff.Modified
		if !before[managerOf(entry)] && entry.Manager != mergedManager && !shares {
			return taken
		}
	}
	for _, entry := range after {
		if v, suspect := e.suspects[managerOf(entry)]; suspect && before[managerOf(entry)] {
			return v
		}
	}
	return untouched
}
