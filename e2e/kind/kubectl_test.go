package kind

import (
	"os"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func (c *cluster) kubectlSeesVerdicts(t *testing.T) {
	protected, advised := c.namespaceWithPod(t, "protected", "protect"), c.namespaceWithPod(t, "advised", "")

	t.Run("protect refuses an image swap", func(t *testing.T) {
		protected.refused(t, "restarts container app", swapImage()...)
	})
	t.Run("advise warns of it", func(t *testing.T) {
		if output := advised.must(t, swapImage()...); !strings.Contains(output, "Warning: stillpod: spec.containers[0].image (guard image)") {
			t.Errorf("no warning in:\n%s", output)
		}
	})
	t.Run("apply --force leaves the pod alive", func(t *testing.T) {
		manifest, err := os.ReadFile("testdata/pod.yaml")
		harness.Must(t, err)
		before := protected.pod(t)
		output, err := protected.kubectl(strings.Replace(string(manifest), ":1 # app", ":2", 1), "apply", "--force", "-f", "-")
		if err == nil || !strings.Contains(output, "guard image") {
			t.Errorf("want a refusal, got:\n%s", output)
		}
		if after := protected.pod(t); after.UID != before.UID || after.DeletionTimestamp != nil || after.Generation != before.Generation {
			t.Error("the pod was changed or deleted")
		}
	})
	t.Run("a refused env change has its path", func(t *testing.T) {
		advised.refused(t, "Warning: stillpod: spec.containers[0].env[0].value", "set", "env", "pod/web", "-c", "app", "TOKEN=new-secret")
	})
}
