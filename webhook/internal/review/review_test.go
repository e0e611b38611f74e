package review

import (
	"bytes"
	"strings"
	"testing"
)

func envelopeWith(old, new string) []byte {
	return []byte(`{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1", "operation": "UPDATE",
		"kind": {"version": "v1", "kind": "Pod"}, "oldObject": ` + old + `, "object": ` + new + `}}`)
}

func TestABadBodyGetsItsCause(t *testing.T) {
	valid := envelopeWith("{}", "{}")
	for want, body := range map[string][]byte{
		"unexpected EOF":                        valid[:len(valid)-1],
		"after top-level value":                 append(bytes.Clone(valid), "{}"...),
		"admission.k8s.io/v1 and kind":          bytes.Replace(valid, []byte("/v1"), []byte("/v1beta1"), 1),
		"no request.uid":                        bytes.Replace(valid, []byte(`"uid"`), []byte(`"UID"`), 1),
		"needs a pod in both":                   envelopeWith("null", "{}"),
		`key "spec" already set`:                envelopeWith("{}", `{"spec": {}, "spec": {}}`),
		`spec.containers[0].env must be a list`: envelopeWith("{}", `{"spec": {"containers": [{"name": "a", "env": "s3cr3t"}]}}`),
		`spec.overhead.cpu is out of range`:     envelopeWith("{}", `{"spec": {"overhead": {"cpu": "1e999999999"}}}`),
	} {
		if _, err := NewDecoder().Decode(body, true); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnotherKindNeedNotFitAPod(t *testing.T) {
	body := bytes.Replace(envelopeWith("{}", `{"spec": {"containers": 3}}`), []byte(`"Pod"`), []byte(`"Ship"`), 1)
	if request, err := NewDecoder().Decode(body, true); err != nil || request.IsPodUpdate() {
		t.Errorf("got %+v and %v", request, err)
	}
}
