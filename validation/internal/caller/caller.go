// Package caller reads how an authenticated user relates to a pod.
package caller

import (
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
)

// ServiceAccount returns the user's service account as namespace/name.
func ServiceAccount(user authenticationv1.UserInfo) (account string, ok bool) {
	account, ok = strings.CutPrefix(user.Username, "system:serviceaccount:")
	if !ok || strings.Count(account, ":") != 1 || strings.Contains(account, "/") {
		return "", false
	}
	return strings.Replace(account, ":", "/", 1), true
}

// IsSelf reports whether the user's token is bound to the pod.
func IsSelf(user authenticationv1.UserInfo, pod *corev1.Pod) bool {
	return boundTo(user, "authentication.kubernetes.io/pod-uid", string(pod.UID))
}

// SharesNode reports whether the user's token is bound to a pod on the same node. One that is bound to the Node names no pod.
func SharesNode(user authenticationv1.UserInfo, pod *corev1.Pod) bool {
	return len(user.Extra["authentication.kubernetes.io/pod-uid"]) > 0 && boundTo(user, "authentication.kubernetes.io/node-name", pod.Spec.NodeName)
}

// IsKubelet reports whether the user is the pod's node. Like the Node authorizer, it asks for
// both the name and the group.
func IsKubelet(user authenticationv1.UserInfo, pod *corev1.Pod) bool {
	node, named := strings.CutPrefix(user.Username, "system:node:")
	return named && node != "" && node == pod.Spec.NodeName && slices.Contains(user.Groups, "system:nodes")
}

func boundTo(user authenticationv1.UserInfo, key, value string) bool {
	return value != "" && slices.Equal(user.Extra[key], []string{value})
}
