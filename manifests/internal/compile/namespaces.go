package compile

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	registration "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

// NamespacesName is that of the policy that checks a namespace's label. It carries the [Summary].
const NamespacesName = "stillpod-namespaces"

// The annotations with the [Summary] as JSON, and with stillpod's own namespace if that is never judged.
const (
	SummaryAnnotation      = "stillpod.dev/profiles"
	OwnNamespaceAnnotation = "stillpod.dev/own-namespace"
)

// A Summary tells the kubectl plugin what is installed, so that it need not read the CEL.
type Summary struct {
	Default  string   `json:"default"`
	Excluded []string `json:"excluded"`
	// Denies has the guards that deny, for every valid value of the label. Reporting names the profiles that have any guard.
	Denies           map[string][]string `json:"denies"`
	Reporting        []string            `json:"reporting"`
	BreakGlassGroups []string            `json:"breakGlassGroups"`
	// Exemptions has as many as there is room for.
	Exemptions         []policy.Exemption `json:"exemptions"`
	UnlistedExemptions int                `json:"unlistedExemptions"`
}

func (c *compiler) namespaces() []Object {
	finish := func(piece cel) string {
		return c.finish(piece, profile{constants: holes{
			"LABEL_VALUES": texts(c.labelValues()), "DEFAULT_PROFILE": quote(c.settings.DefaultProfile), "HELP": quote(c.helpAfter(".")),
		}})
	}
	// Both subresources can change labels.
	writes := updatesOf("namespaces", "namespaces/finalize", "namespaces/status")
	writes.Operations = []registration.OperationType{registration.Create, registration.Update}
	forbidden := new(metav1.StatusReasonForbidden) // kubectl apply --force would answer Invalid by deleting the namespace.
	spec := registration.ValidatingAdmissionPolicySpec{
		FailurePolicy:    new(registration.Fail),
		MatchConstraints: &registration.MatchResources{ResourceRules: []registration.NamedRuleWithOperations{{RuleWithOperations: writes}}},
		MatchConditions:  []registration.MatchCondition{{Name: "label-changed", Expression: finish(c.LabelChanged)}},
		Validations: []registration.Validation{{
			Expression: finish(c.LabelIsKnown), Reason: forbidden,
			Message:           "stillpod: the label " + profileLabel + " names no profile",
			MessageExpression: string(quote("stillpod: the label " + profileLabel + " names no profile; choose from " + strings.Join(c.labelValues(), ", ") + c.helpAfter("."))),
		}},
	}
	if c.settings.LockLabel {
		spec.Validations = append(spec.Validations, registration.Validation{Expression: finish(c.LabelIsPermitted), Reason: forbidden, MessageExpression: finish(c.LabelIsLocked)})
	}
	objects := c.boundPolicy(NamespacesName, spec, registration.Deny)
	objects[0].Metadata.Annotations[SummaryAnnotation] = asJSON(c.summary())
	return objects
}

func (c *compiler) summary() Summary {
	s := Summary{Default: c.settings.DefaultProfile, Excluded: c.excluded(), Denies: map[string][]string{off: {}}, BreakGlassGroups: c.settings.BreakGlassGroups}
	for _, p := range c.profiles {
		s.Denies[p.name] = []string{}
		for _, g := range p.deny {
			s.Denies[p.name] = append(s.Denies[p.name], g.Name)
		}
		if len(p.all) > 0 {
			s.Reporting = append(s.Reporting, p.name)
		}
	}
	// An object has 256 KiB for its annotations, and kubectl apply puts a copy of this one among them.
	room := 80_000
	for _, e := range c.inForce {
		if room -= len(asJSON(asJSON(e))); room >= 0 {
			s.Exemptions = append(s.Exemptions, e)
		} else {
			s.UnlistedExemptions++
		}
	}
	return s
}

// asJSON keeps to ASCII, since JSON allows some characters raw that YAML does not.
func asJSON[T Summary | policy.Exemption | Object | []Object | string](value T) string {
	encoded, _ := json.Marshal(value) // These types cannot fail to encode.
	var ascii strings.Builder
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit > '~' {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		} else {
			ascii.WriteByte(byte(unit))
		}
	}
	return ascii.String()
}
