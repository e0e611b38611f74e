package policy

import "slices"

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
