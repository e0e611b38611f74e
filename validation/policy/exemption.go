package policy

import (
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
)

// Exemption lifts guards, never rules. An empty list means all.
type Exemption struct {
	Reason     string   `yaml:"reason"`
	Subjects   Subjects `yaml:"subjects"`
	Namespaces []string `yaml:"namespaces,omitempty,flow"`
	Guards     []string `yaml:"guards,omitempty,flow"`
	Match      []string `yaml:"match,omitempty"`
}

// Subjects says who is exempt. A caller needs to be in one of the three lists, if any is
// given, and to hold a token of one of the two bound kinds, if either is set.
type Subjects struct {
	Users  []string `yaml:"users,omitempty"`
	Groups []string `yaml:"groups,omitempty"`
	// ServiceAccounts are written namespace/name.
	ServiceAccounts []string `yaml:"serviceAccounts,omitempty"`
	// Self is a token bound to the pod being changed.
	Self bool `yaml:"self,omitempty"`
	// OwnNode is a token bound to a pod on the same node.
	OwnNode bool `yaml:"ownNode,omitempty"`
}

func (s Subjects) named() bool { return len(s.Users)+len(s.Groups)+len(s.ServiceAccounts) > 0 }

func (s Subjects) include(user authenticationv1.UserInfo, pod *corev1.Pod) bool {
	bound := s.Self && caller.IsSelf(user, pod) || s.OwnNode && caller.SharesNode(user, pod)
	if (s.Self || s.OwnNode) && !bound {
		return false
	}
	account, isAccount := caller.ServiceAccount(user)
	return bound && !s.named() ||
		glob.MatchAny(s.Users, user.Username) ||
		isAccount && glob.MatchAny(s.ServiceAccounts, account) ||
		slices.ContainsFunc(user.Groups, func(group string) bool { return glob.MatchAny(s.Groups, group) })
}

// exemptionFor returns the reason of the first exemption that lifts a guarded change.
// It reads the stored pod only, so nothing in the update can exempt it.
func exemptionFor(exemptions []Exemption, user authenticationv1.UserInfo, old *corev1.Pod, guard, match string) string {
	allOr := func(patterns []string, value string) bool {
		return len(patterns) == 0 || glob.MatchAny(patterns, value)
	}
	for _, e := range exemptions {
		if allOr(e.Guards, guard) && allOr(e.Namespaces, old.Namespace) && e.Subjects.include(user, old) && allOr(e.Match, match) {
			return e.Reason
		}
	}
	return ""
}
