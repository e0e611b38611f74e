package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
)

// readPodList decodes one item at a time, since a cluster's pods can be gigabytes of JSON.
func readPodList(r io.Reader, add func(*corev1.Pod)) error {
	const want = "it must be the output of kubectl get pods -A -o json"
	type item struct{}
	var list struct {
		Items *[]item `json:"items"`
	}
	var otherKind string
	err := json.UnmarshalRead(asUTF8(r), &list, json.WithUnmarshalers(json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, _ *item) error {
		var pod corev1.Pod
		err := json.UnmarshalDecode(decoder, &pod)
		if pod.Kind != "" && pod.Kind != "Pod" {
			otherKind = pod.Kind
			return errors.New(want)
		}
		add(&pod)
		return err
	})))
	switch {
	case otherKind != "":
		return fmt.Errorf("it holds a %q; %s", otherKind, want)
	case err != nil:
		// The library's own text can quote a value.
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
			return fmt.Errorf("the value at %q has the wrong type; %s", semantic.JSONPointer, want)
		}
		return fmt.Errorf("%w; %s", err, want)
	case list.Items == nil:
		return errors.New("it has no items; " + want)
	default:
		return nil
	}
}
