package policygen

import (
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ExemptGroup matches the last of the group patterns in Dear.
const ExemptGroup = "oidc:engineering:team-99-release-managers"

// Dear returns the exemptions of a policy that careless CEL could not afford: 100 with group
// patterns, and one that lets the user release pin 600 digests.
func Dear() string {
	body := "exemptions:\n"
	for i := range 100 {
		body += fmt.Sprintf("- {reason: team %d, subjects: {groups: ['oidc:engineering:team-%[1]d-*']}, guards: [image]}\n", i)
	}
	var digests []string
	for i := range 600 {
		digests = append(digests, digest(i))
	}
	return body + "- {reason: pinned, subjects: {users: [release]}, guards: [image], match: " + Flow(digests) + "}\n"
}

func digest(i int) string { return fmt.Sprintf("web@sha256:%x", sha256.Sum256(fmt.Append(nil, i))) }

// Groups returns so many that no exemption is for.
func Groups(count int) (groups []string) {
	for i := range count {
		groups = append(groups, fmt.Sprintf("oidc:engineering:guild-%d-release-managers", i))
	}
	return groups
}

// Pin gives a pod so many containers, which run the digests from the given one on.
func Pin(containers, first int) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.Spec.Containers = nil
		for i := range containers {
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: fmt.Sprint("c", i), Image: digest(first + i)})
		}
	}
}

// Tolerate adds so many tolerations.
func Tolerate(count int) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		for i := range count {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: fmt.Sprint("t", i), Operator: corev1.TolerationOpExists})
		}
	}
}

// Own gives a pod so many owners.
func Own(count int) func(*corev1.Pod) {
	return func(pod *corev1.Pod) {
		pod.OwnerReferences = nil
		for i := range count {
			pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "Secret", Name: "owner", UID: types.UID(fmt.Sprint(i))})
		}
	}
}
