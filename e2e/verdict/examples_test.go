package verdict

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

type catalog struct {
	ExampleFrozen json.RawMessage
	Guards        []struct {
		Name     string
		Examples []example
	}
}

type example struct {
	Name        string
	Subresource validation.Subresource
	Old, New    *corev1.Pod
	Fires       []string
}

func readCatalog(t *testing.T) (c catalog) {
	data, err := policy.Catalog()
	harness.Must(t, err)
	harness.Must(t, json.Unmarshal(data, &c))
	return c
}

// TestEachGuardsExamples pins down the keys that a guard's CEL gives: a caller who is exempt for
// an example's keys passes, and one who is exempt for all but one of them does not.
func TestEachGuardsExamples(t *testing.T) {
	s, c := newStage(t, ""), readCatalog(t)
	profiles, exemptions := "profiles:\n"+probeProfile, "exemptions:\n"
	exempt := func(guard string, keys []string) caller {
		who := caller{name: guard + " " + policygen.Flow(keys)}
		if line := fmt.Sprintf("- {reason: test, subjects: {users: [%s]}, guards: [%s], match: %s}\n", policygen.Flow(who.name), guard, policygen.Flow(keys)); len(keys) > 0 && !strings.Contains(exemptions, line) {
			exemptions += line
		}
		return who
	}
	type trial struct {
		guard string
		example
		passes  caller
		refused []caller
	}
	var trials []trial
	for _, g := range c.Guards {
		// The guard frozen is never off, so that it takes its keys from labels.
		actions := map[string]string{"frozen": "audit", g.Name: "deny"}
		profiles += fmt.Sprintf("  %s: {extends: upstream, guards: %s, frozen: %s}\n", g.Name, policygen.Flow(actions), c.ExampleFrozen)
		s.namespace(t, g.Name, g.Name)
		for _, e := range g.Examples {
			next := trial{guard: g.Name, example: e, passes: exempt(g.Name, e.Fires)}
			for i := range e.Fires {
				next.refused = append(next.refused, exempt(g.Name, slices.Delete(slices.Clone(e.Fires), i, i+1)))
			}
			trials = append(trials, next)
		}
	}

	in := s.install(t, profiles+exemptions)
	for _, trial := range trials {
		t.Run(trial.guard+"/"+trial.Name, func(t *testing.T) {
			// An older API server lacks some fields and operators, and is held only to agreeing with Go.
			newest := harness.OtherAPIServer() == ""
			if !newest && strings.Contains(policygen.Flow(trial.Old), `"operator":"Gt"`) {
				return
			}
			pod := in.store(t, trial.guard, trial.Old)
			for i, who := range append(trial.refused, trial.passes) {
				decision, accepted := pod.agree(t, trial.guard, trial.Subresource, trial.New, who)
				if newest && (!accepted || decision.Allowed() != (i == len(trial.refused))) {
					t.Errorf("for %s: Kubernetes says %v, and Go finds %v", who.name, pod.send(unjudged, trial.Subresource, trial.New, who).err, decision.Findings)
				}
			}
		})
	}
}
