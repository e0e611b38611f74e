package validation

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// remedyNarrow goes with the changes that a pod allows while a scheduling gate holds it.
func remedyNarrow(r *reporter) string {
	return "only add constraints while the pod is gated; to loosen them, " + r.elsewhere("the new constraints")
}

func checkSchedulingGates(r *reporter, path *field.Path, old, new []corev1.PodSchedulingGate) {
	available := map[string]int{}
	for _, gate := range old {
		available[gate.Name]++
	}
	for i, gate := range new {
		if available[gate.Name]--; available[gate.Name] < 0 {
			r.forbid(rule{"scheduling-gate-added", "only a new pod can have it: " + r.elsewhere("the gate")}, path.Index(i).Child("name"),
				text.Quote(gate.Name)+" is added, but gates can only be removed")
		}
	}
}

func checkNodeSelector(r *reporter, path *field.Path, old, new map[string]string) {
	for _, key := range diff.Keys(old, new) {
		if _, stored := old[key]; stored {
			r.forbid(rule{"node-selector", remedyNarrow(r)}, path.Key(text.Plain(key)), "changed or removed, but the selector can only gain keys")
		}
	}
	checkNewLabels(r, rule{"node-selector", remedyFixValue}, path, old, new)
}
