package replay

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
)

// maxValues is beyond what etcd stores of a pod. JSON can be far smaller than what it decodes
// to: the three bytes "{}," are a Container of over 400.
const maxValues = 500_000

var errTooManyValues = errors.New("it has more values than a stored pod can")

// A podDecoder decodes pods and their parts, in bounded time and memory.
type podDecoder struct{ options json.Options }

func decodeWith[T any](d podDecoder, raw jsontext.Value, into *T) error {
	if bytes.Count(raw, []byte(",")) > maxValues {
		return errTooManyValues
	}
	return json.Unmarshal(raw, into, d.options)
}

func (d podDecoder) pod(raw jsontext.Value) (*corev1.Pod, error) {
	pod := new(corev1.Pod)
	err := decodeWith(d, raw, pod)
	pod.ManagedFields = nil
	return pod, err
}
