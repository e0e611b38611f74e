package scan

import (
	"fmt"
	"maps"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"

	"github.com/stillpod/stillpod/cmd/internal/verdict"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// guards asks the engine which guard has a key, so that there is no second list of them.
type guards struct{ all *policy.Profile }

func newGuards() (guards, error) {
	all, err := verdict.EveryGuard()
	return guards{all}, err
}

// of returns the guard that fires when an empty pod becomes this one.
func (g guards) of(subresource validation.Subresource, pod *corev1.Pod) string {
	for finding := range g.all.GuardFindings(validation.NewUpdate(subresource, &corev1.Pod{}, pod), authenticationv1.UserInfo{}) {
		return finding.Guard
	}
	return ""
}

func (g guards) ofMetadata(added metav1.ObjectMeta) string {
	return g.of(validation.Main, &corev1.Pod{ObjectMeta: added})
}

func (g guards) ofLabel(key string) string {
	return g.ofMetadata(metav1.ObjectMeta{Labels: map[string]string{key: ""}})
}

func (e *examination) examineOwners() {
	const field = "metadata.ownerReferences"
	for _, owner := range e.OwnerReferences {
		if by := e.record.laterWriter(ownerPath(owner)); by != nil && !isControlPlane(by) {
			e.reportKey("owners", owner.Kind, field, by, fmt.Sprintf("owner %s %s was added or changed", owner.Kind, owner.Name))
		}
	}
	if len(e.OwnerReferences) > 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(e.Labels)) {
		if e.guards.ofLabel(key) == "identity-labels" && e.record.laterWriter(labelPath(key)) == nil {
			e.report("owners", field, nil, "has a controller's label "+key+", but no owner")
			return
		}
	}
	// A controller lets go of a pod that has lost such a label.
	if e.record.creator != nil && isControllerManager(e.record.creator) && e.GenerateName != "" {
		e.report("owners", field, nil, "was made by a controller, but has no owner")
	}
}

func (e *examination) examineAnnotations() {
	for _, key := range slices.Sorted(maps.Keys(e.Annotations)) {
		if by := e.record.laterWriter(fieldpath.MakePathOrDie("metadata", "annotations", key)); by != nil && !isControlPlane(by) {
			if guard := e.guards.ofMetadata(metav1.ObjectMeta{Annotations: map[string]string{key: ""}}); guard != "" {
				e.reportKey(guard, key, "metadata.annotations["+key+"]", by, "added or changed")
			}
		}
	}
}

func (e *examination) examineFinalizers() {
	for _, finalizer := range e.Finalizers {
		if by := e.record.laterWriter(fieldpath.MakePathOrDie("metadata", "finalizers", value.NewValueInterface(finalizer))); by != nil && !isControlPlane(by) {
			e.reportKey("finalizers", finalizer, "metadata.finalizers", by, fmt.Sprintf("%q was added", finalizer))
		}
	}
}
