package policy

import (
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
)

// Exemption lifts guards, never rules. An empty list means all.
type Exemption struct {
	Reason     string   `json:"reason" yaml:"reason"`
	Subjects   Subjects `json:"subjects" yaml:"subjects"`
	Namespaces []string `json:"namespaces,omitempty" yaml:"namespaces,omitempty,flow"`
	Guards     []string `json:"guards,omitempty" yaml:"guards,omitempty,flow"`
	Match      []string `json:"match,omitempty" yaml:"match,omitempty"`
}

// Subjects says who is exempt. A caller needs to be in one of the three lists, if any is
// given, and to hold a token of one of the two bound kinds, if either is set.
type Subjects struct {
	Users  []string `json:"users,omitempty" yaml:"users,omitempty"`
	Groups []string `json:"groups,omitempty" yaml:"groups,omitempty"`
	// ServiceAccounts are written namespace/name.
	ServiceAccounts []string `json:"serviceAccounts,omitempty" yaml:"serviceAccounts,omitempty"`
	// Self is a token bound to the pod being changed.
	Self bool `json:"self,omitempty" yaml:"self,omitempty"`
	// OwnNode is a token bound to a pod on the same node.
	OwnNode bool `json:"ownNode,omitempty" yaml:"ownNode,omitempty"`
	// OwnNamespace narrows the rest to service accounts of the pod's own namespace.
	OwnNamespace bool `json:"ownNamespace,omitempty" yaml:"ownNamespace,omitempty"`
}

func (e Exemption) clone() Exemption {
	for _, list := range []*[]string{&e.Subjects.Users, &e.Subjects.Groups, &e.Subjects.ServiceAccounts, &e.Namespaces, &e.Guards, &e.Match} {
		*list = slices.Clone(*list)
	}
	return e
}

func (s Subjects) named() bool { return len(s.Users)+len(s.Groups)+len(s.ServiceAccounts) > 0 }

// A writer is who makes an update, and to which stored pod. Exemptions read nothing else, so
// nothing in the update can exempt it.
type writer struct {
	user    authenticationv1.UserInfo
	account string // namespace/name, or empty for anyone else
	pod     *corev1.Pod
}

func newWriter(user authenticationv1.UserInfo, old *corev1.Pod) writer {
	account, _ := caller.ServiceAccount(user)
	return writer{user, account, old}
}

func (s Subjects) include(w writer) bool {
	bound := s.Self && caller.IsSelf(w.user, w.pod) || s.OwnNode && caller.SharesNode(w.user, w.pod)
	if (s.Self || s.OwnNode) && !bound || s.OwnNamespace && !strings.HasPrefix(w.account, w.pod.Namespace+"/") {
		return false
	}
	return bound && !s.named() ||
		glob.MatchAny(s.Users, w.user.Username) ||
		w.account != "" && glob.MatchAny(s.ServiceAccounts, w.account) ||
		slices.ContainsFunc(w.user.Groups, func(group string) bool { return glob.MatchAny(s.Groups, group) })
}

// lifting returns a function that finds the first exemption to lift a guard for a key, or -1. Who
// the writer is gets settled once, so that many keys and many exemptions do not multiply.
func (w writer) lifting(exemptions []Exemption, guard string) func(key string) int {
	var keys glob.Set
	for i, e := range exemptions {
		if len(e.Guards) > 0 && !slices.Contains(e.Guards, guard) || len(e.Namespaces) > 0 && !glob.MatchAny(e.Namespaces, w.pod.Namespace) || !e.Subjects.include(w) {
			continue
		}
		if len(e.Match) == 0 {
			keys.Add(i, "*")
			break
		}
		keys.Add(i, e.Match...)
	}
	return func(key string) int {
		if first, found := keys.Lowest(key); found {
			return first
		}
		return -1
	}
}
