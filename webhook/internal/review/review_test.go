package review

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
)

func envelopeWith(old, new string) []byte {
	return []byte(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "UPDATE",
		"kind": {"version": "v1", "kind": "Pod"}, "oldObject": ` + old + `, "object": ` + new + `}}`)
}

func admitAll() error { return nil }

func TestABadBodyGetsItsCause(t *testing.T) {
	valid := envelopeWith("{}", "{}")
	for want, body := range map[string][]byte{
		"it is empty":                   nil,
		"not valid JSON":                valid[:len(valid)-1],
		"text after the review":         append(bytes.Clone(valid), "{}"...),
		"the body must be an object":    []byte("[]"),
		"admission.k8s.io/v1 and kind":  bytes.Replace(valid, []byte("/v1"), []byte("/v1beta1"), 1),
		"no request.uid":                bytes.Replace(valid, []byte(`"uid"`), []byte(`"UID"`), 1),
		"needs a pod in both":           envelopeWith("null", "{}"),
		`"spec" appears twice`:          envelopeWith("{}", `{"spec": {}, "spec": {}}`),
		"/spec/containers/0/env is not": envelopeWith(`{"spec": {"containers": [{"name": "a"}]}}`, `{"spec": {"containers": [{"name": "a", "env": "s3cr3t"}]}}`),
		"/spec/overhead/cpu is not":     envelopeWith("{}", `{"spec": {"overhead": {"cpu": "1e999999999"}}}`),
	} {
		if _, err := NewDecoder(nil).Decode(body, admitAll); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// The scanner reads the punctuation itself, so every byte of a review is broken in every way that matters.
func TestOnlyJSONIsAccepted(t *testing.T) {
	const pod = `{"metadata":{"generation":1,"managedFields":[{},1,"a"]},"spec":{"containers":[{"name":"a"}],"x":[]}}`
	valid, decoder := envelopeWith(pod, pod), NewDecoder(nil)
	for at := range valid {
		for _, insert := range []string{"", ",", ":", `"`, "{", "}", "[", "]", "1", " ", "\x00"} {
			for _, rest := range [][]byte{valid[at:], valid[at+1:], nil} {
				body := slices.Concat(valid[:at], []byte(insert), rest)
				_, err := decoder.Decode(body, admitAll)
				if refused := err != nil && strings.Contains(err.Error(), "not valid JSON"); refused == json.Valid(body) {
					t.Fatalf("got %v for %s", err, body)
				}
			}
		}
	}
}

func TestDecodedSizeIsBounded(t *testing.T) {
	list := func(field string, entries int) string {
		return `{"spec": {"` + field + `": [` + strings.Repeat("{},", entries) + `{}]}}`
	}
	nested := `{"spec": {"volumes": [{"projected": {"sources": [` + strings.Repeat("{},", 1_000_000) + `{}]}}]}}`
	for name, test := range map[string]struct {
		old, new string
		asks     int
		tooLarge bool
	}{
		"ordinary":               {"{}", list("containers", 100), 0, false},
		"heavy":                  {"{}", list("containers", 10_000), 1, false},
		"a million":              {"{}", list("containers", 1_000_000), 1, true},
		"a million on each side": {list("containers", 1_000_000), list("containers", 1_000_001), 1, true},
		"a million, nested":      {"{}", nested, 1, true},
		"a million, unchanged":   {nested, nested, 0, false},
	} {
		asks := 0
		_, err := NewDecoder(nil).Decode(envelopeWith(test.old, test.new), func() error { asks++; return nil })
		_, tooLarge := errors.AsType[*TooLargeError](err)
		if tooLarge != test.tooLarge || !tooLarge && (err != nil || asks != test.asks) {
			t.Errorf("%s: got %v after asking %d times", name, err, asks)
		}
	}
}
