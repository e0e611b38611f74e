// Package guardtest has the guards' examples, for stillpod's own tests. It can change in any release.
package guardtest

import (
	_ "embed"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy/internal/guards"
)

// Frozen is what a profile has to freeze for the examples to hold, as a policy file has it.
const Frozen = "{labels: [pinned, pinned.example.com/*], annotations: [devices.example.com/*]}"

// Profile returns one, as a policy file has it, that gives every guard the same action.
func Profile(action string) string {
	var actions []string
	for _, g := range guards.All() {
		actions = append(actions, g.Name+": "+action)
	}
	return "{extends: upstream, guards: {" + strings.Join(actions, ", ") + "}, frozen: " + Frozen + "}"
}

//go:embed pod.yaml
var podYAML []byte

// An Example is an update that Kubernetes accepts.
type Example struct {
	Guard, Name string
	Subresource validation.Subresource
	Old, New    *corev1.Pod
	// Fires lists the keys that the guard reports, sorted. An example with none passes.
	Fires []string
	// Later is set if only a release after 1.37 accepts the update.
	Later bool
}

// Pod returns the pod that the examples start from.
func Pod() *corev1.Pod {
	pod := &corev1.Pod{}
	_ = yaml.UnmarshalStrict(podYAML, pod) // Examples reports a fault in it.
	return pod
}

// Examples reads those of every guard, given the path of the repository.
func Examples(t testing.TB, repository string) (examples []Example) {
	t.Helper()
	base, err := yaml.YAMLToJSON(podYAML)
	for _, g := range guards.All() {
		// given makes the stored pod, and change makes the update out of that. Both are as for kubectl patch.
		var entries []struct {
			Name          string
			Subresource   *validation.Subresource
			Given, Change json.RawMessage
			Fires         []string
			Later         bool
		}
		data, readErr := os.ReadFile(filepath.Join(repository, "validation/policy/internal/guards", g.Name+".yaml"))
		if err := errors.Join(err, readErr, yaml.UnmarshalStrict(data, &entries)); err != nil {
			t.Fatalf("the examples of %s: %v", g.Name, err)
		}
		for _, entry := range entries {
			patched := func(pod, patch []byte) (result []byte, decoded *corev1.Pod) {
				result, err := strategicpatch.StrategicMergePatch(pod, patch, corev1.Pod{})
				if err := errors.Join(err, yaml.UnmarshalStrict(result, &decoded)); err != nil {
					t.Fatalf("%s, %s: %v", g.Name, entry.Name, err)
				}
				return result, decoded
			}
			example := Example{Guard: g.Name, Name: entry.Name, Subresource: g.On[0], Fires: entry.Fires}
			if entry.Subresource != nil {
				example.Subresource = *entry.Subresource
			}
			example.Later = entry.Later || !example.Subresource.Known()
			var stored []byte
			stored, example.Old = patched(base, entry.Given)
			_, example.New = patched(stored, entry.Change)
			examples = append(examples, example)
		}
	}
	return examples
}
