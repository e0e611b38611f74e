package replay

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

func TestGroupsAreFoldedOnceThereIsNoRoom(t *testing.T) {
	const swaps = 300
	for name, test := range map[string]struct {
		user      func(int) string
		foldedFor string
	}{
		"one writer":   {func(int) string { return "ci" }, "ci"},
		"many writers": {func(i int) string { return fmt.Sprint("ci-", i) }, ""},
	} {
		log := newStory(nil)
		for i := range swaps {
			log.patch(test.user(i), func(p *corev1.Pod) { p.Spec.Containers[0].Image = fmt.Sprint(i, strings.Repeat("<", 5000)) })
		}
		o, listed := options(t, nil, log.patch("dev", swapImage).String()), 0
		o.OnFinding = func(Finding) { listed++ }
		report := mustRun(t, o)
		if len(report.Folded) != 1 {
			t.Fatalf("%s: %d entries are folded", name, len(report.Folded))
		}
		folded := report.Folded[0]
		encoded, _ := json.Marshal(report.Groups)
		if len(encoded) > denialBytes || len(report.Groups)+folded.Count != swaps+1 || report.Denied != swaps+1 || listed != swaps+1 || folded.User != test.foldedFor {
			t.Errorf("%s: %d groups take %d bytes, %d findings are listed, and %d folded for %q", name, len(report.Groups), len(encoded), listed, folded.Count, folded.User)
		}
		if test.foldedFor != "" && !slices.ContainsFunc(report.Groups, func(g Group) bool { return g.User == "dev" }) {
			t.Errorf("%s: another is crowded out", name)
		}
		builtin, _ := policy.Load("")
		if file, err := report.SuggestedFile(builtin); err != nil || !strings.Contains(string(file), fmt.Sprintf("no room for their keys: %d denied findings", folded.Count)) {
			t.Errorf("%s: the suggestion starts %.300q, with %v", name, file, err)
		}
	}
}
