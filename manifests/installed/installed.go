// Package installed has what the compiler puts on its objects and the kubectl plugin reads back. It can change in any release.
package installed

import (
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

const (
	// NamespacesName is that of the policy that checks a namespace's ProfileLabel. It carries the [Summary].
	NamespacesName, ProfileLabel = "stillpod-namespaces", "stillpod.dev/profile"
	// GrantsName is that of the policy that protects a grant's Job. GrantLabel is on the Job, the Role and the RoleBinding.
	GrantsName, GrantLabel = "stillpod-grants", "stillpod.dev/grant"
	// A profile's name follows these in the names of its two objects, in both modes.
	EnforcePrefix, ReportPrefix = "stillpod-enforce-", "stillpod-report-"
	ExplainWebhook              = "explain.stillpod.dev"

	HashAnnotation    = "stillpod.dev/policy-hash"
	SummaryAnnotation = "stillpod.dev/profiles"
	// OwnNamespaceAnnotation has stillpod's own namespace, if that is never judged.
	OwnNamespaceAnnotation = "stillpod.dev/own-namespace"
)

// Webhooks returns the names of a profile's two entries.
func Webhooks(profile string) (enforce, report string) {
	return "enforce." + profile + ".stillpod.dev", profile + ".stillpod.dev"
}

// A Summary says what an install enforces, so that nobody has to read the CEL.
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

// SummaryOf reads the one that the policy named [NamespacesName] carries.
func SummaryOf(carrier metav1.ObjectMeta) (summary Summary, err error) {
	if json.Unmarshal([]byte(carrier.Annotations[SummaryAnnotation]), &summary) != nil || len(summary.Denies) == 0 {
		return Summary{}, errors.New(NamespacesName + " has no valid annotation " + SummaryAnnotation)
	}
	if own := carrier.Annotations[OwnNamespaceAnnotation]; own != "" {
		summary.Excluded = append(summary.Excluded, own)
	}
	return summary, nil
}
