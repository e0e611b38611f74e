package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/auditlog"
	"github.com/stillpod/stillpod/validation/quantity"
)

// readPodList decodes one item at a time, since a cluster's pods can be gigabytes of JSON.
func readPodList(r io.Reader, pods podDecoder, add func(*corev1.Pod) error) error {
	const want = "it must be the output of kubectl get pods -A -o json"
	text, err := auditlog.PlainText(r)
	if err != nil {
		return err
	}
	type item struct{}
	var list struct {
		Items *[]item `json:"items"`
	}
	var itemErr error
	readItem := func(decoder *jsontext.Decoder, _ *item) error {
		raw, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		switch pod, err := pods.pod(raw); {
		case pod.Kind != "" && pod.Kind != "Pod":
			itemErr = fmt.Errorf("it holds a %q; %s", pod.Kind, want)
		case err != nil:
			itemErr = fmt.Errorf("%s; %s", withoutValues(decoder.StackPointer(), err), want)
		default:
			itemErr = add(pod)
		}
		return itemErr
	}
	switch err := json.UnmarshalRead(text, &list, pods.options, json.WithUnmarshalers(json.UnmarshalFromFunc(readItem))); {
	case itemErr != nil:
		return itemErr
	case err != nil:
		return fmt.Errorf("%s; %s", withoutValues("", err), want)
	case list.Items == nil:
		return errors.New("it has no items; " + want)
	default:
		return nil
	}
}

// withoutValues words an error from below a place in the file. The library's own text can quote a value.
func withoutValues(place jsontext.Pointer, err error) string {
	semantic, isSemantic := errors.AsType[*json.SemanticError](err)
	_, isSyntactic := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, errTooManyValues):
		return fmt.Sprintf("the pod at %q: %v", place, err)
	case !isSemantic || isSyntactic:
		return err.Error()
	case errors.Is(err, quantity.ErrRange):
		return fmt.Sprintf("the quantity at %q is out of range", place+semantic.JSONPointer)
	default:
		return fmt.Sprintf("the value at %q has the wrong type", place+semantic.JSONPointer)
	}
}
