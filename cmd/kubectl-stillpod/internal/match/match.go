// Package match reads the selectors and rules of admission objects as the API server does.
package match

import (
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Selects takes a missing selector for one that selects everything.
func Selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err != nil || parsed.Matches(set)
}

// CoversUpdates reports whether a rule has the updates of a resource such as pods or pods/status.
func CoversUpdates(rule admissionv1.RuleWithOperations, resource string) bool {
	names := []string{"pods", "*", "pods/*", "*/*"}
	if _, subresource, has := strings.Cut(resource, "/"); has {
		names = []string{resource, "*/" + subresource, "pods/*", "*/*"}
	}
	return sets.New(rule.Operations...).HasAny(admissionv1.Update, admissionv1.OperationAll) && sets.New(rule.APIGroups...).HasAny("", "*") && sets.New(rule.APIVersions...).HasAny("v1", "*") &&
		sets.New(rule.Resources...).HasAny(names...) && (rule.Scope == nil || *rule.Scope != admissionv1.ClusterScope)
}
