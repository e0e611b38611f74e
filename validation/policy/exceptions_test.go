package policy_test

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

func TestUntil(t *testing.T) {
	end := time.Date(2027, 1, 9, 0, 0, 0, 0, time.UTC)
	for _, until := range []string{"2027-01-08", "'2027-01-08'", "2027-01-09T00:00:00Z", `"2027-01-09T01:00:00+01:00"`} {
		protect := profile(t, "protect", "exemptions: [{reason: hotfix, subjects: {users: [ci]}, until: "+until+"}]")
		for now, want := range map[time.Time]bool{end.Add(-time.Nanosecond): true, end: false} {
			decision := protect.With(policy.Circumstances{Now: now}).Decide(update(validation.Main, nil, swapImage), user("ci"))
			if decision.Allowed() != want || decision.NeedsTheServer != want || strings.Contains(decision.Findings[0].Remedy, `"hotfix" has lapsed`) == want {
				t.Errorf("%s, at %s: got %+v", until, now, decision.Findings)
			}
		}
	}
}

// The server is asked to refuse such an update, and cannot know of the grant.
func TestAGrantAndAnUntilDoNotAddUp(t *testing.T) {
	protect := profile(t, "protect", `exemptions:
- {reason: grant, subjects: {granted: true}, guards: [image]}
- {reason: hotfix, subjects: {users: [ci]}, guards: [owners], until: 2999-01-01}`).With(policy.Circumstances{Granted: true})
	both := func(pod *corev1.Pod) { swapImage(pod); ownedBy("Secret")(pod) }
	allows := func(change func(*corev1.Pod)) bool {
		return protect.Decide(update(validation.Main, nil, change), user("ci")).Allowed()
	}
	if !allows(swapImage) || !allows(ownedBy("Secret")) || allows(both) {
		t.Error("each should pass alone, and not both together")
	}
}

func TestTheNewKeysAreChecked(t *testing.T) {
	for body, want := range map[string]string{
		"help: " + strings.Repeat("é", 201): "line 3: help: must be one line of at most 200 characters",
		`help: "a\nb"`:                      "must be one line",
		"breakGlassGroups: []":              "is empty; list at least one",
		"breakGlassGroups: [sre-*]":         "patterns do not work here",
		"exemptions: [{reason: a, subjects: {self: true}, pods: []}]":             "pods: is empty",
		"exemptions: [{reason: a, subjects: {self: true}, until: }]":              "until: must be a time such as",
		"exemptions: [{reason: a, subjects: {self: true}, until: 2027-02-30}]":    "until: must be a time such as",
		"exemptions: [{reason: a, subjects: {granted: true}, until: 2027-01-08}]": "has both granted and until",
		"exemptions: [{reason: a, subjects: {granted: false}}]":                   "needs subjects",
	} {
		if _, err := policy.Parse([]byte(header + body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v", body, err)
		}
	}
}
