package policy

import (
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/limit"
)

// builtinExemptions are in every policy. They lift every guard, and are settled ahead of all else.
type builtinExemptions struct {
	ControlPlane Exemption
	BreakGlass   Exemption
}

func newBuiltinExemptions() builtinExemptions {
	return builtinExemptions{
		// By name, because the kube-system service-account group also holds every add-on installed there.
		ControlPlane: Exemption{Reason: "Kubernetes control plane", Subjects: Subjects{
			Users: []string{"system:kube-controller-manager", "system:kube-scheduler"},
			ServiceAccounts: []string{
				"kube-system/daemon-set-controller",
				"kube-system/deployment-controller",
				"kube-system/device-taint-eviction-controller",
				"kube-system/disruption-controller",
				"kube-system/generic-garbage-collector",
				"kube-system/job-controller",
				"kube-system/node-controller",
				"kube-system/pod-garbage-collector",
				"kube-system/replicaset-controller",
				"kube-system/replication-controller",
				"kube-system/resource-claim-controller",
				"kube-system/statefulset-controller",
				"kube-system/storage-version-migrator-controller",
			},
		}},
		BreakGlass: Exemption{Reason: "break-glass", Subjects: Subjects{Groups: []string{"stillpod:break-glass"}}},
	}
}

// IsControlPlane reports whether the user is the scheduler, the controller manager or one of its controllers.
func (p *Policy) IsControlPlane(user authenticationv1.UserInfo) bool {
	account, _ := caller.ServiceAccount(user)
	return slices.Contains(p.builtin.ControlPlane.Subjects.Users, user.Username) || slices.Contains(p.builtin.ControlPlane.Subjects.ServiceAccounts, account)
}

// builtinFor returns the built-in exemption that the user has, or nil.
func (p *Policy) builtinFor(user authenticationv1.UserInfo) *Exemption {
	groups := p.builtin.BreakGlass.Subjects.Groups
	switch {
	case p.IsControlPlane(user):
		return &p.builtin.ControlPlane
	case len(user.Groups) <= limit.Groups && slices.ContainsFunc(user.Groups, func(group string) bool { return slices.Contains(groups, group) }):
		return &p.builtin.BreakGlass
	default:
		return nil
	}
}

// ImpliedGroups returns those that follow from a name. Without its own, a kubelet would be taken for a stranger.
func ImpliedGroups(name string) (groups []string) {
	if account, isAccount := caller.ServiceAccount(authenticationv1.UserInfo{Username: name}); isAccount {
		namespace, _, _ := strings.Cut(account, "/")
		groups = []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace}
	} else if strings.HasPrefix(name, "system:node:") {
		groups = []string{"system:nodes"}
	}
	if name != "" && name != "system:anonymous" {
		groups = append(groups, "system:authenticated")
	}
	return groups
}
