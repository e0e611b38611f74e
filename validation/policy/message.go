package policy

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/validation"
)

const (
	maxShown    = 10
	maxRemedies = 3
)

// String gives the field, the rule or guard, and the reason.
func (f Finding) String() string {
	if f.Guard != "" {
		return f.Field + " (guard " + f.Guard + "): " + f.Reason
	}
	return f.Field + " (rule " + f.Rule + "): " + f.Reason
}

// Describe words the findings that have the given action, in at most 16 printable lines:
// ten findings, a count of the rest, the effect, what to do instead, and a hint.
func (d Decision) Describe(action Action, effect validation.Effect) []string {
	var lines, remedies []string
	guarded := false
	for _, finding := range d.Findings {
		if finding.Action != action || len(lines) == maxShown {
			continue
		}
		guarded = guarded || finding.Guard != ""
		lines = append(lines, finding.String())
		if remedy := "instead: " + finding.Remedy; len(remedies) < maxRemedies && !slices.Contains(remedies, remedy) {
			remedies = append(remedies, remedy)
		}
	}
	if rest := d.count(action) - len(lines); rest > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", rest))
	}
	if guarded && !d.BreaksRule() && (action == Deny || d.Allowed()) {
		lines = append(lines, "effect: the update "+effect.String())
	}
	lines = append(lines, remedies...)
	if guarded && d.removesFinalizer() {
		lines = append(lines, "if you meant only to remove a finalizer, a mutating webhook may have made this change; limit it to CREATE")
	}
	return lines
}

func (d Decision) removesFinalizer() bool {
	old, new := d.update.Pods()
	kept := sets.New(new.Finalizers...)
	return !kept.HasAll(old.Finalizers...)
}
