// Package oracle holds stillpod's rules to Kubernetes' own pod strategies.
package oracle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	featuretesting "k8s.io/component-base/featuregate/testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/podedit"
	"github.com/stillpod/stillpod/e2e/internal/strategy"
	"github.com/stillpod/stillpod/validation"
)

const (
	combinationsPerEndpoint = 1000
	fewestUpdates           = 50_000
)

// An outcome is what Kubernetes made of one case, over all the settings.
type outcome struct {
	accepted bool
	// gaps excuses the refusal under some setting, and unexcused is why the last one could not be.
	gaps      []*gap
	unexcused string
	// judged is the last prepared pod that stillpod was asked about.
	judged [sha256.Size]byte
}

func TestRulesAgreeWithKubernetes(t *testing.T) {
	cases, err := podedit.All(combinationsPerEndpoint)
	harness.Must(t, err)
	if len(cases) < fewestUpdates {
		t.Fatalf("only %d updates, want at least %d", len(cases), fewestUpdates)
	}
	server := harness.Stillpod(t)
	stillpod := judge{server.Client(false), server.URL + "/validate/upstream"}
	outcomes := make([]outcome, len(cases))

	gate, gaps := utilfeature.DefaultFeatureGate, documentedGaps()
	release := func(minor uint) func(*testing.T) {
		return func(t *testing.T) {
			featuretesting.SetFeatureGateEmulationVersionDuringTest(quiet{t}, gate, version.MajorMinor(1, minor))
		}
	}
	for _, setting := range []struct {
		name  string
		apply func(*testing.T)
	}{
		{"default gates", func(*testing.T) {}},
		{"all gates", func(t *testing.T) {
			featuretesting.SetFeatureGatesDuringTest(quiet{t}, gate, featuretesting.FeatureOverrides{"AllAlpha": true, "AllBeta": true})
		}},
		{"the gates of 1.36", release(36)},
		{"the gates of 1.35", release(35)},
		{"the gates of 1.34", release(34)},
	} {
		t.Run("safety under "+setting.name, func(t *testing.T) {
			setting.apply(t)
			cases := storedNow(t, cases)
			accepted := forEach(t, cases, func(i int, sent *corev1.Pod) (bool, error) {
				return checkSafety(stillpod, gaps, cases[i], sent, &outcomes[i])
			})
			t.Logf("Kubernetes accepted %d of %d updates", accepted, len(cases))
			if accepted < len(cases)/10 {
				t.Error("too few updates are legal for this to mean much")
			}
		})
	}

	t.Run("completeness", func(t *testing.T) {
		refused := forEach(t, cases, func(i int, sent *corev1.Pod) (bool, error) {
			if outcomes[i].accepted {
				return false, nil
			}
			fields, err := stillpod.refusedFields(cases[i], sent)
			if err != nil || len(fields) > 0 {
				return true, err
			}
			if outcomes[i].gaps == nil {
				return false, errors.New("accepted by stillpod, but Kubernetes says: " + outcomes[i].unexcused)
			}
			for _, g := range outcomes[i].gaps {
				g.uses.Add(1)
			}
			return false, nil
		})
		t.Logf("both refused %d of %d updates", refused, len(cases))
		gaps.report(t)
	})
}

// quiet drops the page that Kubernetes logs for each change of gates.
type quiet struct{ *testing.T }

func (quiet) Logf(string, ...any) {}

// storedNow gives each case its pod as the current gates would store it, with their defaults.
// It also makes sure that the edits are what Kubernetes refuses, and not the pods.
func storedNow(t *testing.T, cases []podedit.Case) []podedit.Case {
	pods, err := podedit.Pods()
	harness.Must(t, err)
	byName := map[string]*corev1.Pod{}
	for _, pod := range pods {
		_, err := strategy.Update(validation.Main, pod, pod)
		harness.Must(t, err)
		byName[pod.Name] = pod
	}
	cases = slices.Clone(cases)
	for i := range cases {
		cases[i].Old = byName[cases[i].Old.Name]
	}
	return cases
}

// checkSafety has no exceptions: what Kubernetes accepts, stillpod accepts as a validating webhook receives it.
func checkSafety(stillpod judge, known gaps, c podedit.Case, sent *corev1.Pod, result *outcome) (accepted bool, err error) {
	prepared, refusal := strategy.Update(c.Subresource, c.Old, sent)
	if refusal != nil {
		if result.gaps == nil {
			result.gaps, result.unexcused = known.excuse(c.Subresource, refusal)
		}
		return false, nil
	}
	result.accepted = true
	wire, err := prepared.Marshal()
	if digest := sha256.Sum256(wire); digest != result.judged {
		result.judged = digest
		if fields, err := stillpod.refusedFields(c, prepared); err != nil || len(fields) > 0 {
			return true, errors.Join(err, fmt.Errorf("accepted by Kubernetes, but stillpod refuses %v", fields))
		}
	}
	return true, err
}

// forEach checks the cases on all cores, and counts those for which check returns true.
func forEach(t *testing.T, cases []podedit.Case, check func(i int, sent *corev1.Pod) (bool, error)) int {
	const mostShown = 40
	var next, counted, failed atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) + 1 {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(cases); i = int(next.Add(1)) - 1 {
				sent, err := cases[i].Sent()
				counts := false
				if err == nil {
					counts, err = check(i, sent)
				}
				if counts {
					counted.Add(1)
				}
				if err != nil && failed.Add(1) <= mostShown {
					t.Errorf("%s: %v", cases[i], err)
				}
			}
		})
	}
	workers.Wait()
	if failed.Load() > 0 {
		t.Errorf("%d disagreements in all", failed.Load())
	}
	return int(counted.Load())
}

// A judge asks both the library and the real server, whose fast path must give the same answer.
type judge struct {
	client *http.Client
	url    string
}

func (j judge) refusedFields(c podedit.Case, new *corev1.Pod) ([]string, error) {
	var inProcess, overHTTP []string
	for violation := range validation.NewUpdate(c.Subresource, c.Old, new).Violations() {
		inProcess = append(inProcess, violation.Field)
	}
	review, err := harness.Review(c.Subresource, c.Old, new)
	if err != nil {
		return nil, err
	}
	response, err := harness.Post(j.client, j.url, review)
	if err != nil {
		return nil, err
	}
	if !response.Allowed {
		for _, cause := range response.Result.Details.Causes {
			overHTTP = append(overHTTP, cause.Field)
		}
	}
	if !slices.Equal(inProcess, overHTTP) {
		return nil, fmt.Errorf("the library refuses %v, but the server %v", inProcess, overHTTP)
	}
	return inProcess, nil
}
