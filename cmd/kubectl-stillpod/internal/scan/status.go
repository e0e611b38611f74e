package scan

import (
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/validation"
)

// examineReadiness sees only what the kubelet has not written over since.
func (e *examination) examineReadiness() {
	report := func(key, field, value string, path fieldpath.Path) {
		if by := e.record.laterWriter(path); by != nil && !isControlPlane(by) {
			e.reportKey("readiness", key, field, by, "set to "+value)
		}
	}
	report("phase", "status.phase", string(e.Status.Phase), fieldpath.MakePathOrDie("status", "phase"))
	for _, condition := range e.Status.Conditions {
		name := string(condition.Type)
		if e.guards.of(validation.Status, &corev1.Pod{Status: corev1.PodStatus{Conditions: []corev1.PodCondition{condition}}}) != "" {
			report(name, "status.conditions["+name+"]", string(condition.Status), fieldpath.MakePathOrDie("status", "conditions", fieldpath.KeyByFields("type", name), "status"))
		}
	}
}
