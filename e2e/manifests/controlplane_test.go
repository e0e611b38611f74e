package manifests

import (
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/component-helpers/auth/rbac/validation"
	"k8s.io/kubernetes/plugin/pkg/auth/authorizer/rbac/bootstrappolicy"
)

// controlPlaneWriters returns the scheduler, the controller manager, and each of its controllers
// that Kubernetes' own RBAC lets update a pod.
func controlPlaneWriters() []string {
	writers := []string{"system:kube-controller-manager", "system:kube-scheduler"}
	for _, role := range bootstrappolicy.ControllerRoles() {
		writesPods := false
		for _, resource := range []string{"pods", "pods/status", "pods/resize", "pods/ephemeralcontainers"} {
			for _, verb := range []string{"update", "patch"} {
				covered, _ := validation.Covers(role.Rules, []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{resource}, Verbs: []string{verb}}})
				writesPods = writesPods || covered
			}
		}
		for _, binding := range bootstrappolicy.ControllerRoleBindings() {
			if account := binding.Subjects[0]; writesPods && binding.RoleRef.Name == role.Name {
				writers = append(writers, "system:serviceaccount:"+account.Namespace+":"+account.Name)
			}
		}
	}
	return writers
}
