// Package status tells whether stillpod is installed, in good order and really enforcing.
package status

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/install"
	"github.com/stillpod/stillpod/validation"
)

// State is the outcome of a check.
type State string

// A warning is something to see to, while stillpod still works.
const (
	OK      State = "ok"
	Warning State = "warning"
	Problem State = "problem"
	Unknown State = "unknown"
)

// Check is one thing that was looked at.
type Check struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is the state of an install.
type Report struct {
	// Mode is webhook, native, or empty if stillpod was not found.
	Mode       string              `json:"mode"`
	Checks     []Check             `json:"checks"`
	Namespaces []install.Namespace `json:"namespaces"`
}

// Has reports whether any check ended in a state.
func (r Report) Has(state State) bool {
	return slices.ContainsFunc(r.Checks, func(c Check) bool { return c.State == state })
}

// Options narrows the namespaces that are shown and tried.
type Options struct{ Namespace, Selector string }

const reapply = "apply the manifests or upgrade the chart again, so that everything comes from one policy"

// An inspection builds a report.
type inspection struct {
	Report
	client           cluster.Client
	objects          install.Objects
	breakGlassGroups []string
}

func (in *inspection) add(name string, state State, detail, fix string) {
	in.Checks = append(in.Checks, Check{name, state, detail, fix})
}

func (in *inspection) couldNotLook(name string, err error) {
	in.add(name, Unknown, cluster.Explain(err), "")
}

// Run fails only if the cluster does not answer at all.
func Run(ctx context.Context, client cluster.Client, options Options) (Report, error) {
	in := &inspection{client: client, Report: Report{Namespaces: []install.Namespace{}}}
	server, err := client.ServerVersion()
	if err != nil {
		return Report{}, err
	}
	in.checkRelease(server.Major + "." + strings.TrimSuffix(server.Minor, "+"))
	in.checkSubresources()

	var errs []error
	in.objects, errs = install.Read(ctx, client)
	for _, err := range errs {
		in.couldNotLook("install", err)
	}
	if len(errs) > 0 || !in.checkMode() {
		return in.Report, nil
	}
	hash := in.checkObjects()
	proof := Check{State: Unknown, Detail: "not tried, since the namespaces' profiles are not known"}
	if in.checkNamespaces(ctx, options) {
		proof = in.proveEnforcement(ctx)
	}
	if in.Mode == "webhook" {
		in.checkServer(ctx, hash, proof.State == OK)
	}
	in.add("enforcement", proof.State, proof.Detail, proof.Fix)
	return in.Report, nil
}

func (in *inspection) checkRelease(release string) {
	const name = "kubernetes"
	known := "this build knows " + validation.OldestRelease + " to " + validation.NewestRelease
	switch running, err := version.ParseMajorMinor(release); {
	case err != nil:
		in.couldNotLook(name, err)
	case running.GreaterThan(version.MustParseMajorMinor(validation.NewestRelease)):
		in.add(name, Warning, release+" is newer than the build; "+known, "upgrade stillpod and this plugin, since the cluster may accept changes that they do not know")
	case running.LessThan(version.MustParseMajorMinor(validation.OldestRelease)):
		in.add(name, Warning, release+" is older than the build; "+known, "upgrade the cluster")
	default:
		in.add(name, OK, release+"; "+known, "")
	}
}

// checkMode reports whether there is an install to go on with.
func (in *inspection) checkMode() bool {
	const name = "install"
	webhook := len(in.objects.Webhooks) > 0
	native := in.objects.Policy(install.EnforcePolicy) != nil || in.objects.Policy(install.ReportPolicy) != nil
	switch {
	case webhook && native:
		in.Mode = "webhook"
		in.add(name, Warning, "both modes are installed, so each update is judged twice", "delete the admission objects of the mode that you have left")
	case webhook:
		in.Mode = "webhook"
		in.add(name, OK, "webhook mode", "")
	case native:
		in.Mode = "native"
		in.add(name, OK, "native mode", "")
	default:
		in.add(name, Problem, "stillpod is not installed: nothing with the label "+install.Selector+" judges pods",
			"install it, for example with: stillpod manifests --mode native | kubectl apply -f -")
	}
	return in.Mode != ""
}

// checkObjects returns the hash of the policy that they were all made from, if there is one.
func (in *inspection) checkObjects() (hash string) {
	for _, policy := range in.objects.Policies {
		if !in.objects.IsBound(policy.Name) {
			in.add("install", Problem, "the policy "+policy.Name+" has no binding, so it does nothing", reapply)
		}
	}
	for _, binding := range in.objects.Bindings {
		if in.objects.Policy(binding.Spec.PolicyName) == nil {
			in.add("install", Problem, "the binding "+binding.Name+" has no policy", reapply)
		}
	}
	byHash := in.objects.ByHash()
	hashes := slices.Sorted(maps.Keys(byHash))
	if len(hashes) > 1 {
		for i, hash := range hashes {
			hashes[i] = fmt.Sprintf("%q in %s", hash, strings.Join(byHash[hash], ", "))
		}
		in.add("policy", Problem, "the admission objects come from different policies: "+strings.Join(hashes, "; "), reapply+", and delete what is left over")
		return ""
	}
	if in.Mode == "native" {
		in.add("policy", OK, "hash "+hashes[0], "")
	}
	return hashes[0]
}

// checkNamespaces reports whether their profiles are known.
func (in *inspection) checkNamespaces(ctx context.Context, options Options) bool {
	const name = "namespaces"
	policy := in.objects.Policy(install.NamespacesPolicy)
	if policy == nil {
		in.add(name, Problem, "the policy "+install.NamespacesPolicy+" is missing, so their labels are not checked and their profiles cannot be read", reapply)
		return false
	}
	profiles, err := install.ProfilesOf(policy)
	if err != nil {
		in.add(name, Problem, err.Error(), reapply)
		return false
	}
	in.breakGlassGroups = profiles.BreakGlassGroups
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
		n := profiles.Of(&list.Items[i])
		in.Namespaces, enforcing = append(in.Namespaces, n), enforcing+min(1, len(n.Denies))
		if n.BadLabel != nil {
			in.add(name, Problem, fmt.Sprintf("the label of %s is %q, which names no profile, so it has %s", n.Name, *n.BadLabel, n.Profile),
				fmt.Sprintf("kubectl label --overwrite namespace %s %s=PROFILE, with one of %s",
					n.Name, install.ProfileLabel, strings.Join(slices.Sorted(maps.Keys(profiles.Denies)), ", ")))
		}
	}
	if enforcing == 0 {
		in.add(name, Warning, "none has a profile that denies", "kubectl label namespace NAME "+install.ProfileLabel+"=protect")
	} else {
		in.add(name, OK, fmt.Sprintf("%d of %d with a profile that denies", enforcing, len(list.Items)), "")
	}
	return true
}
