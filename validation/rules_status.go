package validation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	utilvalidation "k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	netutils "k8s.io/utils/net"

	"github.com/stillpod/stillpod/validation/internal/diff"
)

func checkStatus(r *reporter, oldPod, newPod *corev1.Pod) {
	path := field.NewPath("status")
	old, new := &oldPod.Status, &newPod.Status
	malformed := rule{"status-value", remedyFixValue}

	for change := range diff.Changes(path.Child("qosClass"), &old.QOSClass, &new.QOSClass) {
		r.immutable(rule{"qos-class", "leave it as stored: it follows from the pod's resources"}, change)
	}
	if new.ObservedGeneration != old.ObservedGeneration && new.ObservedGeneration < 0 {
		r.invalid(malformed, path.Child("observedGeneration"), "must not be negative")
	}
	// From 1.35 a bound pod cannot be nominated at all, but 1.34 accepts it.
	if new.NominatedNodeName != old.NominatedNodeName && new.NominatedNodeName != "" {
		r.invalid(malformed, path.Child("nominatedNodeName"), apivalidation.NameIsDNSSubdomain(new.NominatedNodeName, false)...)
	}
	checkConditions(r, malformed, path.Child("conditions"), old.Conditions, new.Conditions)

	checkIPs(r, malformed, path.Child("podIPs"), podIPs(old), podIPs(new))
	checkIPs(r, malformed, path.Child("hostIPs"), hostIPs(old), hostIPs(new))
	hostChanged := new.HostIP != old.HostIP || !slices.Equal(old.HostIPs, new.HostIPs)
	if hostChanged && len(new.HostIPs) > 0 && new.HostIPs[0].IP != new.HostIP {
		r.invalid(malformed, path.Child("hostIPs").Index(0).Child("ip"), "must equal hostIP")
	}

	checkTerminatedContainers(r, path, oldPod, new)
}

func checkConditions(r *reporter, broken rule, path *field.Path, old, new []corev1.PodCondition) {
	types, generations := sets.New[corev1.PodConditionType](), sets.New[int64]()
	for _, condition := range old {
		types.Insert(condition.Type)
		generations.Insert(condition.ObservedGeneration)
	}
	for i, condition := range new {
		if !types.Has(condition.Type) {
			r.invalid(broken, path.Index(i).Child("type"), content.IsLabelKey(string(condition.Type))...)
		}
		if condition.ObservedGeneration < 0 && !generations.Has(condition.ObservedGeneration) {
			r.invalid(broken, path.Index(i).Child("observedGeneration"), "must not be negative")
		}
	}
}

// AlignPodIPs makes podIP and podIPs agree, as the API server does. Where they differ, podIP wins.
func AlignPodIPs(status *corev1.PodStatus) {
	if status.PodIP != "" && (len(status.PodIPs) == 0 || status.PodIPs[0].IP != status.PodIP) {
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	} else if len(status.PodIPs) > 0 {
		status.PodIP = status.PodIPs[0].IP
	}
}

func podIPs(status *corev1.PodStatus) (ips []string) {
	aligned := *status
	AlignPodIPs(&aligned)
	for _, entry := range aligned.PodIPs {
		ips = append(ips, entry.IP)
	}
	return ips
}

func hostIPs(status *corev1.PodStatus) []string {
	var ips []string
	for _, entry := range status.HostIPs {
		ips = append(ips, entry.IP)
	}
	return ips
}

func checkIPs(r *reporter, broken rule, path *field.Path, old, new []string) {
	if slices.Equal(old, new) {
		return
	}
	if len(new) > 2 || len(new) == 2 && netutils.IPFamilyOfString(new[0]) == netutils.IPFamilyOfString(new[1]) {
		r.invalid(broken, path, "holds at most one IPv4 and one IPv6 address")
		return
	}
	const strictSyntax = false // Before 1.36, leading zeros pass.
	for i, ip := range new {
		r.adopt(broken, utilvalidation.IsValidIPForLegacyField(path.Index(i).Child("ip"), ip, strictSyntax, old))
	}
}
