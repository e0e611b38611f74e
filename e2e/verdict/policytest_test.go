package verdict

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiequality "k8s.io/apimachinery/pkg/api/equality"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// A policyTest collects updates that the cluster has judged, as cases for stillpod test.
type policyTest struct {
	dir   string
	cases []string
}

func (p *policyTest) add(t *testing.T, profile string, subresource validation.Subresource, old, new *corev1.Pod, who caller, decision policy.Decision) {
	old, new = old.DeepCopy(), new.DeepCopy()
	old.ManagedFields, new.ManagedFields, new.Generation = nil, nil, old.Generation
	// A case cannot be one that changes nothing, or by a node outside the group of nodes.
	if apiequality.Semantic.DeepEqual(old, new) || strings.HasPrefix(who.name, "system:node:") && !slices.Contains(who.groups, "system:nodes") {
		return
	}
	old.Kind = "Pod"
	harness.Must(t, os.WriteFile(filepath.Join(p.dir, old.Name), []byte(policygen.Flow(old)), 0o600))
	p.cases = append(p.cases, fmt.Sprintf(
		`{name: "%d", profile: %q, podFile: %s, subresource: %q, as: {user: %s, groups: %s, self: %t, ownNode: %t, granted: %t}, patch: {$patch: replace, %s, expect: %s}`,
		len(p.cases), profile, old.Name, subresource, policygen.Flow(who.name), policygen.Flow(who.groups), who.self, who.node != "" && who.node == old.Spec.NodeName,
		slices.Contains(who.groups, grantees), policygen.Flow(new)[1:], decision.Outcome()))
}

func (p *policyTest) run(t *testing.T, binary, policyFile string) {
	file := filepath.Join(p.dir, "test.yaml")
	harness.Must(t, os.WriteFile(file, []byte("apiVersion: stillpod.dev/v1\nkind: PolicyTest\ncases:\n- "+strings.Join(p.cases, "\n- ")), 0o600))
	output, err := exec.Command(binary, "test", file, "--policy", policyFile).CombinedOutput()
	if err != nil {
		failures := slices.DeleteFunc(strings.Split(string(output), "\n"), func(line string) bool { return strings.HasPrefix(line, "pass") })
		t.Fatalf("stillpod test disagrees with the cluster: %v\n%.5000s", err, strings.Join(failures, "\n"))
	}
}
