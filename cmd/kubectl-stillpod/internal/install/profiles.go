package install

import (
	"encoding/json"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

// ProfileLabel selects a namespace's profile, and Off is the value that selects none.
const (
	ProfileLabel = "stillpod.dev/profile"
	Off          = "off"
)

// Profiles is the summary of the policy that the admission objects carry.
type Profiles struct {
	Default  string   `json:"default"`
	Excluded []string `json:"excluded"`
	// Denies has the guards that deny, for every valid value of the label.
	Denies           map[string][]string `json:"denies"`
	BreakGlassGroups []string            `json:"breakGlassGroups"`
	// The rest are missing from the objects of older releases. Reporting names the profiles that have any guard.
	Reporting          []string           `json:"reporting"`
	Exemptions         []policy.Exemption `json:"exemptions"`
	UnlistedExemptions int                `json:"unlistedExemptions"`
}

// ProfilesOf reads the summary from the policy named [NamespacesPolicy].
func ProfilesOf(carrier *admissionv1.ValidatingAdmissionPolicy) (Profiles, error) {
	const annotation = "stillpod.dev/profiles"
	// Objects from before the group could be replaced do not name it.
	profiles := Profiles{BreakGlassGroups: []string{"stillpod:break-glass"}}
	if json.Unmarshal([]byte(carrier.Annotations[annotation]), &profiles) != nil || len(profiles.Denies) == 0 {
		return Profiles{}, errors.New(NamespacesPolicy + " has no valid annotation " + annotation)
	}
	return profiles, nil
}

// Namespace is how the policy treats one.
type Namespace struct {
	Name    string `json:"name"`
	Profile string `json:"profile"`
	// From is label, default or excluded.
	From   string   `json:"from"`
	Denies []string `json:"denies"`
	// BadLabel is set if the label names no profile, so that the default holds.
	BadLabel *string `json:"badLabel,omitempty"`
	// LeftOut says why the live admission objects do not do there all that the profile says.
	LeftOut []string `json:"leftOut,omitempty"`
}

// Of returns a namespace's profile.
func (p Profiles) Of(namespace *corev1.Namespace) Namespace {
	n := Namespace{Name: namespace.Name, Profile: p.Default, From: "default"}
	label, labelled := namespace.Labels[ProfileLabel]
	switch _, valid := p.Denies[label]; {
	case slices.Contains(p.Excluded, namespace.Name):
		n.Profile, n.From = Off, "excluded"
	case valid:
		n.Profile, n.From = label, "label"
	case labelled:
		n.BadLabel = &label
	}
	n.Denies = append([]string{}, p.Denies[n.Profile]...)
	return n
}
