package why

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/match"
)

// A target is the pod being updated. If its namespace could not be read, every selector is taken to match that.
type target struct {
	pod       *corev1.Pod
	namespace *corev1.Namespace
}

func (t target) selectedBy(namespaces, objects *metav1.LabelSelector) bool {
	return match.Selects(objects, t.pod.Labels) && (t.namespace == nil || match.Selects(namespaces, t.namespace.Labels))
}

// matches is for a policy's constraints and for a binding's, which has no rules unless it narrows the policy's.
func (t target) matches(m *admissionv1.MatchResources) bool {
	covers := func(rule admissionv1.NamedRuleWithOperations) bool {
		return coversPodUpdates(rule.RuleWithOperations) && (len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, t.pod.Name))
	}
	return m == nil || t.selectedBy(m.NamespaceSelector, m.ObjectSelector) &&
		(len(m.ResourceRules) == 0 || slices.ContainsFunc(m.ResourceRules, covers)) && !slices.ContainsFunc(m.ExcludeResourceRules, covers)
}

func coversPodUpdates(rule admissionv1.RuleWithOperations) bool {
	return match.CoversUpdates(rule, "pods")
}
