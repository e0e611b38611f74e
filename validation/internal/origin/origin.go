// Package origin tells who made each change in a pod update: its caller, or admission.
//
// The API server brings managedFields up to date with the caller's edit, and only then runs
// mutating admission. So in that phase the caller's changes show as a difference between the two
// pods' records, and admission's do not.
package origin

import (
	"errors"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/managedfields"
)

// Origin is who made a change.
type Origin int

// Each origin outranks those before it.
const (
	Unknown Origin = iota
	Caller
	Admission
)

// maxEdits bounds the look-ups in the record, each of which visits every manager.
const maxEdits = 100

// Finding is one change and who made it.
type Finding struct {
	diff.Change
	Origin Origin
	// Unowned is set if nobody owns the new value, which a caller always would.
	Unowned bool
}

// Update is a pod update as a mutating webhook receives it.
type Update struct {
	Subresource string
	Old, New    *corev1.Pod
	// Now is when it was made.
	Now time.Time
}

// Report is what the record shows.
type Report struct {
	Findings []Finding
	// CallerSeen is set if the record shows any edit at all by the caller.
	CallerSeen bool
	// Missing says why there is no record to read.
	Missing error
}

// Trace attributes the first changes of an update that are of interest.
func Trace(u Update, ofInterest func(diff.Change) bool) Report {
	evidence, err := readEvidence(u)
	report := Report{Missing: err, CallerSeen: !reflect.DeepEqual(u.Old.ManagedFields, u.New.ManagedFields)}
	locator := locator{lists: map[string]*keyedList{}}
	var verdicts []verdict
	changedMore := false
	for change := range diff.Changes(nil, diff.Writable(u.Old), diff.Writable(u.New)) {
		if !ofInterest(change) || len(verdicts) == maxEdits {
			// kubectl apply rewrites this annotation along with whatever it changes.
			changedMore = changedMore || change.Kind != diff.Removed && change.Steps[len(change.Steps)-1].Key != corev1.LastAppliedConfigAnnotation
			continue
		}
		edits := locator.edits(change)
		for _, edit := range edits[:min(len(edits), maxEdits-len(verdicts))] {
			v := untraced
			if err == nil && isRecorded(u.Subresource, edit) {
				v = evidence.judge(edit)
			}
			verdicts = append(verdicts, v)
			report.Findings = append(report.Findings, Finding{Change: change})
		}
	}

	callerWrote := slices.Contains(verdicts, taken)
	for i, v := range verdicts {
		switch {
		case v == taken, v == dropped:
			report.Findings[i].Origin = Caller
		case v == restamped && !changedMore && !callerWrote:
			report.Findings[i].Origin = Caller // Nothing else can have moved the time.
		case v == unowned && evidence.applied && callerWrote && mayBeDefault(report.Findings[i].Change):
			// Server-side apply fills in defaults after it has made the record.
		case v == unowned, v == untouched:
			report.Findings[i].Origin, report.Findings[i].Unowned = Admission, v == unowned
		}
	}
	return report
}

func mayBeDefault(change diff.Change) bool { return len(change.Gained) == 0 }

// isRecorded follows the API server, which records for a subresource only that subresource's fields.
func isRecorded(subresource string, e edit) bool {
	is := func(depth int, names ...string) bool {
		return depth < len(e.path) && e.path[depth].FieldName != nil && slices.Contains(names, *e.path[depth].FieldName)
	}
	switch {
	case e.kind == diff.Reordered:
		return false
	case subresource == "resize":
		// Its strategy lists resizePolicy too, but a change to that is not recorded.
		return is(1, "containers", "initContainers") && is(3, "resources")
	case subresource == "ephemeralcontainers":
		return is(1, "ephemeralContainers")
	default:
		return subresource == ""
	}
}

func readEvidence(u Update) (evidence, error) {
	if len(u.Old.ManagedFields) == 0 || len(u.New.ManagedFields) == 0 {
		return evidence{}, errors.New("the pod has no managedFields")
	}
	old, oldErr := managedfields.Read(u.Old.ManagedFields)
	new, newErr := managedfields.Read(u.New.ManagedFields)
	if oldErr != nil || newErr != nil {
		return evidence{}, errors.New("the pod's managedFields are malformed")
	}
	e := evidence{old: old, new: new}
	e.findCaller(u)
	return e, nil
}
