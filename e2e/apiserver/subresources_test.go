package apiserver

import (
	"os"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// A way to change a pod that stillpod is not registered for is a way past every guard.
func TestEverySubresourceIsJudgedOrANamedBlindSpot(t *testing.T) {
	core, err := harness.Cluster(t, "", "feature-gates=AllAlpha=true,AllBeta=true", "runtime-config=api/all=true").Client.Discovery().ServerResourcesForGroupVersion("v1")
	harness.Must(t, err)
	objects, err := os.ReadFile(harness.Path("manifests/base/webhooks.yaml"))
	harness.Must(t, err)
	manual, err := os.ReadFile(harness.Path("docs/threat-model.md"))
	harness.Must(t, err)
	_, blindSpots, _ := strings.Cut(string(manual), "## What it cannot see or stop")
	blindSpots, _, _ = strings.Cut(blindSpots, "\n#")
	seen := 0
	for _, resource := range core.APIResources {
		if !strings.HasPrefix(resource.Name, "pods/") {
			continue
		}
		if seen++; !strings.Contains(string(objects), ", "+resource.Name) && !strings.Contains(blindSpots, "`"+resource.Name+"`") {
			t.Errorf("%s is neither judged nor named as a blind spot in docs/threat-model.md", resource.Name)
		}
	}
	if seen < 10 {
		t.Errorf("discovery lists only %d", seen)
	}
}
