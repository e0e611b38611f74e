package kind

import (
	"encoding/json"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/plugin/kubectl"
)

// plugin runs "kubectl stillpod", freshly installed, and wants the exit status 0.
func (n namespace) plugin(t *testing.T, args ...string) []byte {
	t.Helper()
	plugin, err := kubectl.InstallPlugin(t.TempDir(), n.config)
	harness.Must(t, err)
	output, err := plugin.ThroughKubectl(append(args, "--namespace", n.name)...).CombinedOutput()
	if err != nil {
		t.Fatalf("kubectl stillpod %v: %v\n%s", args, err, output)
	}
	return output
}

// scanFindsNothing is for a namespace in which only Kubernetes has touched the pods.
func (n namespace) scanFindsNothing(t *testing.T, atLeast int) {
	var report struct {
		Pods     int
		Findings []json.RawMessage
	}
	output := n.plugin(t, "scan", "-o", "json")
	harness.Must(t, json.Unmarshal(output, &report))
	if report.Pods < atLeast || len(report.Findings) > 0 {
		t.Errorf("want no finding in at least %d pods, got:\n%s", atLeast, output)
	}
}
