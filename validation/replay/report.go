package replay

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/policy"
)

// Report is what a profile would have done. Its names and keys are as logged, unescaped.
type Report struct {
	Profile string `json:"profile"`
	// Denied counts updates, where a group counts findings.
	Denied   int      `json:"denied"`
	Coverage Coverage `json:"coverage"`
	// Groups has denials first, then the most frequent.
	Groups   []Group   `json:"groups"`
	Mutators []Mutator `json:"mutators"`
	// Notes says what the logs' formats cannot tell, and which logs are damaged.
	Notes []string `json:"notes,omitempty"`
}

// Group is the findings of one guard for one user, namespace and key.
type Group struct {
	Guard     string        `json:"guard"`
	Action    policy.Action `json:"action"`
	User      string        `json:"user"`
	Namespace string        `json:"namespace"`
	// Key is what an exemption's match is tested against.
	Key       string `json:"key"`
	Exemption string `json:"exemption,omitempty"`
	// Preset names one that is not switched on, names the user, and would lift every finding.
	Preset  string  `json:"preset,omitempty"`
	Count   int     `json:"count"`
	Example Example `json:"example"`

	subjects policy.Subjects // the narrowest that covers every finding
}

// Example is the first event of a group.
type Example struct {
	Time    time.Time `json:"time"`
	AuditID string    `json:"auditID"`
	Pod     string    `json:"pod"`
	Field   string    `json:"field"`
	Reason  string    `json:"reason,omitempty"`
}

func exampleOf(w *write, field, reason string) Example {
	return Example{Time: w.Time, AuditID: w.AuditID, Pod: w.Namespace + "/" + w.Name, Field: field, Reason: reason}
}

// A tally builds a report.
type tally struct {
	report   Report
	groups   map[groupKey]int // positions in the report
	mutators map[[2]string]int
}

type groupKey struct {
	action                                 policy.Action
	guard, user, namespace, key, exemption string
}

func newTally(profile string) *tally {
	return &tally{
		report:   Report{Profile: profile, Groups: []Group{}, Mutators: []Mutator{}},
		groups:   map[groupKey]int{},
		mutators: map[[2]string]int{},
	}
}

func denies(finding policy.Finding) bool { return finding.Action == policy.Deny }

func (t *tally) addUpdate(w *write, old *corev1.Pod, findings []policy.Finding) {
	user := w.User
	for _, finding := range findings {
		key := groupKey{finding.Action, finding.Guard, user.Username, old.Namespace, finding.Match, finding.Exemption}
		at, seen := t.groups[key]
		if !seen {
			at = len(t.report.Groups)
			t.groups[key] = at
			t.report.Groups = append(t.report.Groups, Group{
				Guard: key.guard, Action: key.action, User: key.user, Namespace: key.namespace, Key: key.key, Exemption: key.exemption,
				Preset: finding.Preset, subjects: narrowestSubjects(user),
			})
		}
		group := &t.report.Groups[at]
		if group.Count++; !seen || w.Time.Before(group.Example.Time) {
			group.Example = exampleOf(w, finding.Field, finding.Reason)
		}
		if group.Preset != finding.Preset {
			group.Preset = ""
		}
		group.subjects.Self = group.subjects.Self && caller.IsSelf(user, old)
		group.subjects.OwnNode = group.subjects.OwnNode && caller.SharesNode(user, old)
	}
	if slices.ContainsFunc(findings, denies) {
		t.report.Denied++
	}
}

func (t *tally) finish() *Report {
	strongestFirst := []policy.Action{policy.Deny, policy.Warn, policy.Audit, policy.Exempt}
	slices.SortStableFunc(t.report.Groups, func(a, b Group) int {
		return cmp.Or(
			slices.Index(strongestFirst, a.Action)-slices.Index(strongestFirst, b.Action),
			b.Count-a.Count,
			strings.Compare(a.Guard, b.Guard), strings.Compare(a.User, b.User),
			strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Key, b.Key),
		)
	})
	slices.SortStableFunc(t.report.Mutators, func(a, b Mutator) int { return b.Count - a.Count })
	slices.Sort(t.report.Notes)
	return &t.report
}
