// Package install reads stillpod's admission objects from a cluster.
package install

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
)

// The names that "stillpod manifests" gives.
const (
	Name     = "stillpod"
	Selector = "app.kubernetes.io/name=" + Name

	hashAnnotation = "stillpod.dev/policy-hash"
)

// Objects are the admission objects that carry stillpod's label.
type Objects struct {
	Webhooks []admissionv1.ValidatingWebhookConfiguration
	Policies []admissionv1.ValidatingAdmissionPolicy
	Bindings []admissionv1.ValidatingAdmissionPolicyBinding
}

// Read returns an error for each kind that it could not list, so that every missing permission is named at once.
func Read(ctx context.Context, client cluster.Client) (Objects, []error) {
	api, ours := client.AdmissionregistrationV1(), metav1.ListOptions{LabelSelector: Selector}
	webhooks, webhooksErr := api.ValidatingWebhookConfigurations().List(ctx, ours)
	policies, policiesErr := api.ValidatingAdmissionPolicies().List(ctx, ours)
	bindings, bindingsErr := api.ValidatingAdmissionPolicyBindings().List(ctx, ours)
	if errs := slices.DeleteFunc([]error{webhooksErr, policiesErr, bindingsErr}, func(err error) bool { return err == nil }); len(errs) > 0 {
		return Objects{}, errs
	}
	return Objects{webhooks.Items, policies.Items, bindings.Items}, nil
}

// Policy returns nil if there is none of that name.
func (o Objects) Policy(name string) *admissionv1.ValidatingAdmissionPolicy {
	for i := range o.Policies {
		if o.Policies[i].Name == name {
			return &o.Policies[i]
		}
	}
	return nil
}

// IsBound reports whether a policy has a binding, without which it does nothing.
func (o Objects) IsBound(policy string) bool {
	return slices.ContainsFunc(o.Bindings, func(b admissionv1.ValidatingAdmissionPolicyBinding) bool { return b.Spec.PolicyName == policy })
}

// Entries returns the webhooks of every configuration.
func (o Objects) Entries() (entries []admissionv1.ValidatingWebhook) {
	for _, configuration := range o.Webhooks {
		entries = append(entries, configuration.Webhooks...)
	}
	return entries
}

// HashOf returns that of the policy that an object was made from.
func HashOf(object metav1.ObjectMeta) string { return object.Annotations[hashAnnotation] }

// ByHash groups the objects' names by the hash of the policy that they were made from.
func (o Objects) ByHash() map[string][]string {
	names := map[string][]string{}
	add := func(object metav1.ObjectMeta) {
		if hash := HashOf(object); !slices.Contains(names[hash], object.Name) {
			names[hash] = append(names[hash], object.Name)
		}
	}
	for _, webhook := range o.Webhooks {
		add(webhook.ObjectMeta)
	}
	for _, policy := range o.Policies {
		add(policy.ObjectMeta)
	}
	return names
}
