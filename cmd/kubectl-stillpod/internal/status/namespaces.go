package status

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/install"
	"github.com/stillpod/stillpod/manifests"
)

// checkNamespaces reports whether their profiles are known.
func (in *inspection) checkNamespaces(ctx context.Context, options Options) bool {
	const name = "namespaces"
	policy := in.objects.Policy(manifests.NamespacesName)
	if policy == nil {
		in.add(name, Problem, "the policy "+manifests.NamespacesName+" is missing, so their labels are not checked and their profiles cannot be read", reapply)
		return false
	}
	profiles, err := manifests.SummaryOf(policy.ObjectMeta)
	if err != nil {
		in.add(name, Problem, err.Error(), reapply)
		return false
	}
	in.profiles = profiles
	selection := metav1.ListOptions{LabelSelector: options.Selector}
	if options.Namespace != "" {
		selection.FieldSelector = fields.OneTermEqualSelector(metav1.ObjectNameField, options.Namespace).String()
	}
	list, err := in.client.CoreV1().Namespaces().List(ctx, selection)
	if err != nil {
		in.couldNotLook(name, err)
		return false
	} else if len(list.Items) == 0 {
		in.add(name, Unknown, "no namespace matches", "check -n and -l")
		return false
	}
	enforcing := 0
	for i := range list.Items {
		n := install.NamespaceUnder(profiles, &list.Items[i])
		n.LeftOut = in.gapsIn(n, list.Items[i].Labels)
		in.Namespaces, enforcing = append(in.Namespaces, n), enforcing+min(1, len(n.Denies))
		if n.BadLabel != nil {
			in.add(name, Problem, fmt.Sprintf("the label of %s is %q, which names no profile in the installed policy, so it has %s", n.Name, *n.BadLabel, n.Profile),
				fmt.Sprintf("kubectl label --overwrite namespace %s %s=PROFILE, with one of %s",
					n.Name, install.ProfileLabel, strings.Join(slices.Sorted(maps.Keys(profiles.Denies)), ", ")))
		}
	}
	if enforcing == 0 {
		in.add(name, Warning, "none has a profile that denies", "kubectl label namespace NAME "+install.ProfileLabel+"=protect")
	} else {
		in.add(name, OK, fmt.Sprintf("%d of %d with a profile that denies", enforcing, len(list.Items)), "")
	}
	in.checkCoverage()
	return true
}
