package replay

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// maxValues is beyond what etcd stores of a pod. JSON can be far smaller than what it decodes
// to: the three bytes "{}," are a Container of over 400.
const maxValues = 500_000

var (
	errTooManyValues = errors.New("it has more values than a stored pod can")
	errQuantity      = errors.New("a quantity is out of range")
)

func decode[T any](raw jsontext.Value, into *T) bool {
	return json.Unmarshal(raw, into, jsontext.AllowInvalidUTF8(true)) == nil
}

// A podDecoder decodes pods and their parts, in bounded time and memory.
type podDecoder struct{ options json.Options }

func newPodDecoder() podDecoder {
	return podDecoder{json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithUnmarshalers(json.UnmarshalFunc(unmarshalQuantity)))}
}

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

// unmarshalQuantity refuses numbers such as 1e999999999, which take hours to compare.
func unmarshalQuantity(raw []byte, quantity *resource.Quantity) error {
	const maxLength, maxExponentDigits = 1024, 4
	exponent := raw[bytes.LastIndexAny(raw, "eE")+1:]
	if len(raw) > maxLength || len(exponent) < len(raw) && len(bytes.Trim(exponent, `+-" `)) > maxExponentDigits {
		return errQuantity
	}
	*quantity = resource.Quantity{}
	return quantity.UnmarshalJSON(raw)
}
