// Package rbac finds the service accounts that roles allow to update pods.
package rbac

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
)

// A Writer is a service account, as namespace/name, or a group that holds many.
type Writer struct {
	Name    string
	IsGroup bool
	// Everywhere is set by a ClusterRoleBinding, which no tenant can make. Namespaces are those of its RoleBindings.
	Everywhere bool
	Namespaces sets.Set[string]
}

// MayWriteIn reports whether it is bound for a namespace.
func (w *Writer) MayWriteIn(namespace string) bool {
	return w.Everywhere || w.Namespaces.Has(namespace)
}

type role struct{ namespace, name string }

type survey struct {
	writing sets.Set[role]
	writers map[string]*Writer
}

// PodWriters leaves out Kubernetes' own. Those that are bound everywhere come first, and are all that it looks for if clusterWide is set.
func PodWriters(ctx context.Context, client cluster.Client, clusterWide bool) ([]*Writer, error) {
	s, api := survey{sets.New[role](), map[string]*Writer{}}, client.RbacV1()
	err := cmp.Or(
		cluster.Each(ctx, api.ClusterRoles().List, func(r *rbacv1.ClusterRole) { s.addRole(r.ObjectMeta, r.Rules) }),
		cluster.Each(ctx, api.ClusterRoleBindings().List, func(b *rbacv1.ClusterRoleBinding) { s.addBinding(b.ObjectMeta, b.RoleRef, b.Subjects) }))
	if !clusterWide {
		err = cmp.Or(err,
			cluster.Each(ctx, api.Roles("").List, func(r *rbacv1.Role) { s.addRole(r.ObjectMeta, r.Rules) }),
			cluster.Each(ctx, api.RoleBindings("").List, func(b *rbacv1.RoleBinding) { s.addBinding(b.ObjectMeta, b.RoleRef, b.Subjects) }))
	}
	rank := map[bool]int{true: 0, false: 1}
	return slices.SortedFunc(maps.Values(s.writers), func(a, b *Writer) int {
		return cmp.Or(rank[a.Everywhere]-rank[b.Everywhere], strings.Compare(a.Name, b.Name))
	}), err
}

func (s survey) addRole(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule) {
	if slices.ContainsFunc(rules, writesPods) {
		s.writing.Insert(role{meta.Namespace, meta.Name})
	}
}

func writesPods(rule rbacv1.PolicyRule) bool {
	resources := []string{"*", "pods"}
	for _, subresource := range []string{"status", "resize", "ephemeralcontainers", "dynamic"} {
		resources = append(resources, "pods/"+subresource, "*/"+subresource)
	}
	return sets.New(rule.Verbs...).HasAny("*", "update", "patch") && sets.New(rule.APIGroups...).HasAny("*", "") && sets.New(rule.Resources...).HasAny(resources...)
}

func (s survey) addBinding(meta metav1.ObjectMeta, ref rbacv1.RoleRef, subjects []rbacv1.Subject) {
	bound := role{name: ref.Name}
	if ref.Kind == "Role" {
		bound.namespace = meta.Namespace
	}
	isKubernetes := meta.Namespace == "" && meta.Labels["kubernetes.io/bootstrapping"] == "rbac-defaults"
	if !s.writing.Has(bound) || meta.Namespace == metav1.NamespaceSystem {
		return
	}
	for _, subject := range subjects {
		name, isGroup := nameOf(subject, meta.Namespace), subject.Kind == rbacv1.GroupKind
		if name == "" || isKubernetes && strings.HasPrefix(name, metav1.NamespaceSystem+"/") {
			continue
		} else if s.writers[name] == nil {
			s.writers[name] = &Writer{Name: name, IsGroup: isGroup, Namespaces: sets.New[string]()}
		}
		if meta.Namespace == "" {
			s.writers[name].Everywhere = true
		} else {
			s.writers[name].Namespaces.Insert(meta.Namespace)
		}
	}
}

// nameOf returns "" for people, and for groups that hold no service account.
func nameOf(subject rbacv1.Subject, namespace string) string {
	switch account, isAccount := strings.CutPrefix(subject.Name, "system:serviceaccount:"); {
	case subject.Kind == rbacv1.ServiceAccountKind:
		return cmp.Or(subject.Namespace, namespace) + "/" + subject.Name
	case subject.Kind == rbacv1.UserKind && isAccount && strings.Count(account, ":") == 1 && !strings.Contains(account, "/"):
		return strings.Replace(account, ":", "/", 1)
	case subject.Kind == rbacv1.GroupKind && (subject.Name == "system:authenticated" || strings.HasPrefix(subject.Name, "system:serviceaccounts")):
		return subject.Name
	default:
		return ""
	}
}
