package replay

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// known is the last version of a pod that was seen.
type known struct {
	pod *corev1.Pod
	// seeded is set for a pod from the pod list, which may be newer than the logs.
	seeded bool
	// binding was logged, and no version of the pod has shown it yet.
	binding *metav1.ObjectMeta
}

// memory holds each live pod as protobuf, which takes a fraction of the room of its struct.
type memory map[podKey]packed

type packed struct {
	known
	wire []byte
}

func (m memory) remember(k known) {
	pod := k.pod
	pod.ManagedFields, k.pod = nil, nil
	wire, _ := pod.Marshal() // No field of a pod can fail to.
	m[keyOf(pod)] = packed{k, wire}
}

// recall returns a copy, or nil.
func (m memory) recall(key podKey) *known {
	p, found := m[key]
	if p.pod = new(corev1.Pod); !found || p.pod.Unmarshal(p.wire) != nil {
		return nil
	}
	return &p.known
}
