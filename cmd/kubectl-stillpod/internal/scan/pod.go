package scan

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/validation/policy"
)

// An examination gathers one pod's findings.
type examination struct {
	*corev1.Pod
	record record
	// template is what the pod was made from, if that is known.
	template *template
	findings []Finding
	// labelsBefore is nil unless a label has a finding.
	labelsBefore map[string]string
}

func examine(pod *corev1.Pod, owners *owners) *examination {
	e := &examination{Pod: pod, record: readRecord(pod)}
	// An adopted pod was not made from its owner's template.
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && e.record.laterWriter(ownerPath(*owner)) == nil {
		e.template = owners.templateOf(pod)
	}
	e.examineSpec()
	e.examineOwners()
	e.examineLabels()
	e.examineAnnotations()
	e.examineFinalizers()
	e.examineReadiness()
	return e
}

func (e *examination) report(guard, key, field string, by *entry, reason string) {
	finding := Finding{Namespace: e.Namespace, Pod: e.Name, UID: e.UID, ServiceAccount: e.Spec.ServiceAccountName, Guard: guard, Key: key, Field: field, Reason: reason}
	if by != nil {
		finding.Manager, finding.Time = by.Manager, by.Time
	}
	e.findings = append(e.findings, finding)
}

// creatorMayHaveEdited reports whether the record leaves room for a change that it does not show:
// it was cleared, or the manager that created the pod has written to it again.
func (e *examination) creatorMayHaveEdited() bool {
	return e.record.creator == nil || wroteAfter(*e.record.creator, e.CreationTimestamp)
}

func ownerPath(owner metav1.OwnerReference) fieldpath.Path {
	return fieldpath.MakePathOrDie("metadata", "ownerReferences", fieldpath.KeyByFields("uid", string(owner.UID)))
}

// examineReadiness sees only what the kubelet has not written over since.
func (e *examination) examineReadiness() {
	report := func(key, field, value string, path fieldpath.Path) {
		if by := e.record.outsider(path); by != nil && guardWith(key, func(g policy.Guard) []string { return g.AllKeys }) == "readiness" {
			e.report("readiness", key, field, by, "set to "+value)
		}
	}
	report("phase", "status.phase", string(e.Status.Phase), fieldpath.MakePathOrDie("status", "phase"))
	for _, condition := range e.Status.Conditions {
		name := string(condition.Type)
		report(name, "status.conditions["+name+"]", string(condition.Status), fieldpath.MakePathOrDie("status", "conditions", fieldpath.KeyByFields("type", name), "status"))
	}
}
