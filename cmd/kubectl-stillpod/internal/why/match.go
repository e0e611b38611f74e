package why

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// A target is the pod being updated. If its namespace could not be read, every selector is taken to match that.
type target struct {
	pod       *corev1.Pod
	namespace *corev1.Namespace
}

func (t target) selectedBy(namespaces, objects *metav1.LabelSelector) bool {
	return selects(objects, t.pod.Labels) && (t.namespace == nil || selects(namespaces, t.namespace.Labels))
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err != nil || parsed.Matches(set)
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
	return hasAny(rule.Operations, admissionv1.Update, admissionv1.OperationAll) && hasAny(rule.APIGroups, "", "*") && hasAny(rule.APIVersions, "v1", "*") &&
		hasAny(rule.Resources, "pods", "pods/*", "*", "*/*") && (rule.Scope == nil || *rule.Scope != admissionv1.ClusterScope)
}

func hasAny[T comparable](list []T, wanted ...T) bool {
	return slices.ContainsFunc(list, func(item T) bool { return slices.Contains(wanted, item) })
}
