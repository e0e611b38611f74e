package verdict

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/policy/guardtest"
)

// TestEachGuardsExamples pins down the keys that a guard's CEL gives: a caller who is exempt for
// an example's keys passes, and one who is exempt for all but one of them does not.
func TestEachGuardsExamples(t *testing.T) {
	s := newStage(t, "")
	profiles, exemptions := "profiles:\n"+probeProfile, "exemptions:\n"
	exempt := func(guard string, keys []string) caller {
		who := caller{name: guard + " " + policygen.Flow(keys)}
		if line := fmt.Sprintf("- {reason: test, subjects: {users: [%s]}, guards: [%s], match: %s}\n", policygen.Flow(who.name), guard, policygen.Flow(keys)); len(keys) > 0 && !strings.Contains(exemptions, line) {
			exemptions += line
		}
		return who
	}
	type trial struct {
		guardtest.Example
		passes  caller
		refused []caller
	}
	var trials []trial
	for _, guard := range policy.Guards() {
		// The guard frozen is never off, so that it takes its keys from labels.
		actions := map[string]string{"frozen": "audit", guard: "deny"}
		profiles += fmt.Sprintf("  %s: {extends: upstream, guards: %s, frozen: %s}\n", guard, policygen.Flow(actions), guardtest.Frozen)
		s.namespace(t, guard, guard)
	}
	for _, e := range guardtest.Examples(t, harness.Path(".")) {
		if e.Later {
			continue // The unit tests of manifests put it through the CEL.
		}
		keys := slices.Compact(e.Fires)
		next := trial{Example: e, passes: exempt(e.Guard, keys)}
		for i := range keys {
			next.refused = append(next.refused, exempt(e.Guard, slices.Delete(slices.Clone(keys), i, i+1)))
		}
		trials = append(trials, next)
	}

	in := s.install(t, profiles+exemptions)
	for _, trial := range trials {
		t.Run(trial.Guard+"/"+trial.Name, func(t *testing.T) {
			// An older API server lacks some fields and operators, and is held only to agreeing with Go.
			newest := harness.OtherAPIServer() == ""
			if !newest && strings.Contains(policygen.Flow(trial.Old), `"operator":"Gt"`) {
				return
			}
			pod := in.store(t, trial.Guard, trial.Old)
			for i, who := range append(trial.refused, trial.passes) {
				decision, accepted := pod.agree(t, trial.Guard, trial.Subresource, trial.New, who)
				if newest && (!accepted || decision.Allowed() != (i == len(trial.refused))) {
					t.Errorf("for %s: Kubernetes says %v, and Go finds %v", who.name, pod.send(unjudged, trial.Subresource, trial.New, who).err, decision.Findings)
				}
			}
		})
	}
}
