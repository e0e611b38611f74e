package manifests

import (
	"encoding/json"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/manifests/internal/compile"
)

// This file is for the kubectl plugin, which reads an install. It can change in any release.

// NamespacesName is that of the policy that checks a namespace's label.
const NamespacesName = compile.NamespacesName

// GrantLabel is on the Job, the Role and the RoleBinding of a grant. GrantsName is that of the policy that protects the Job.
const GrantLabel, GrantsName = compile.GrantLabel, compile.GrantsName

// EnforceName is that of the configuration, or the policy, by which a profile denies.
func EnforceName(profile string) string { return compile.EnforceName(profile) }

// ReportName is that of the configuration, or the policy, by which a profile warns and records.
func ReportName(profile string) string { return compile.ReportName(profile) }

// A Summary says what an install enforces.
type Summary = compile.Summary

// SummaryOf reads the one that the policy named [NamespacesName] carries.
func SummaryOf(carrier metav1.ObjectMeta) (summary Summary, err error) {
	if json.Unmarshal([]byte(carrier.Annotations[compile.SummaryAnnotation]), &summary) != nil || len(summary.Denies) == 0 {
		return Summary{}, errors.New(NamespacesName + " has no valid annotation " + compile.SummaryAnnotation)
	}
	if own := carrier.Annotations[compile.OwnNamespaceAnnotation]; own != "" {
		summary.Excluded = append(summary.Excluded, own)
	}
	return summary, nil
}
