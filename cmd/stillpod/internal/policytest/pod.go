package policytest

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/stillpod/stillpod/cmd/internal/podfile"
	"github.com/stillpod/stillpod/validation"
)

//go:embed sample.yaml
var sample []byte

// storedPod is the sample or the case's own, as a cluster would hold it.
func (c testCase) storedPod() (*corev1.Pod, error) {
	path := "-"
	if c.PodFile != "" {
		path = beside(c.place.path, c.PodFile)
	}
	pod, err := podfile.ReadPod(path, bytes.NewReader(sample))
	if err != nil {
		return nil, c.place.errorAt("podFile", err.Error())
	}
	pod.Name, pod.Namespace = cmp.Or(c.Pod, pod.Name), cmp.Or(c.Namespace, pod.Namespace, "default")
	// A manifest stands for a pod on a node. A stored pod that has none is really pending.
	if pod.UID == "" {
		pod.UID, pod.Spec.NodeName = "7f0c2f6e-0000-4000-8000-000000000001", cmp.Or(pod.Spec.NodeName, "node-1")
	}
	return pod, nil
}

// patched applies a strategic merge patch, which is what kubectl patch sends for a pod.
func (c testCase) patched(old *corev1.Pod) (*corev1.Pod, error) {
	var patch any
	_ = json.Unmarshal(c.Patch, &patch) // It has been read as JSON once.
	fields, _ := json.Marshal(withoutDirectives(patch))
	if err := podfile.DecodeStrictly(c.place.document, c.place.pointer+"/patch", fields, &corev1.Pod{}); err != nil {
		return nil, err
	}
	stored, marshalErr := json.Marshal(old)
	merged, err := strategicpatch.StrategicMergePatch(stored, c.Patch, corev1.Pod{})
	if err != nil { // Its words quote the patch, which may hold a secret.
		return nil, c.place.errorAt("patch", "cannot be merged; an entry of a list needs its key, such as a container's name, and a $ directive must be valid")
	}
	new := &corev1.Pod{}
	if err := errors.Join(marshalErr, json.Unmarshal(merged, new)); err != nil {
		return nil, err
	}
	validation.AlignPodIPs(&new.Status)
	return new, nil
}

// withoutDirectives drops keys such as $patch, and leaves what has to be a pod's.
func withoutDirectives(value any) any {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			withoutDirectives(item)
		}
	case map[string]any:
		for key, member := range value {
			if withoutDirectives(member); strings.HasPrefix(key, "$") {
				delete(value, key)
			}
		}
	}
	return value
}
