package install

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

// ProfileLabel selects a namespace's profile, and Off is the value that selects none.
const (
	ProfileLabel = "stillpod.dev/profile"
	Off          = "off"
)

// Namespace is how the policy treats one.
type Namespace struct {
	Name    string `json:"name"`
	Profile string `json:"profile"`
	// From is label, default, fallback or excluded.
	From   string   `json:"from"`
	Denies []string `json:"denies"`
	// BadLabel is set if the label names no profile, so that the fallback holds.
	BadLabel *string `json:"badLabel,omitempty"`
	// LeftOut says why the live admission objects do not do there all that the profile says.
	LeftOut []string `json:"leftOut,omitempty"`
}

// NamespaceUnder returns a namespace's profile.
func NamespaceUnder(p manifests.Summary, namespace *corev1.Namespace) Namespace {
	n := Namespace{Name: namespace.Name, Profile: p.Default, From: "default"}
	label, labelled := namespace.Labels[ProfileLabel]
	switch _, valid := p.Denies[label]; {
	case slices.Contains(p.Excluded, namespace.Name):
		n.Profile, n.From = Off, "excluded"
	case valid:
		n.Profile, n.From = label, "label"
	case labelled:
		n.Profile, n.From, n.BadLabel = policy.FallbackProfile, "fallback", &label
	}
	n.Denies = append([]string{}, p.Denies[n.Profile]...)
	return n
}
