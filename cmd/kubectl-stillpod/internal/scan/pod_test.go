package scan

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestWhatALaterManagerWroteIsFound(t *testing.T) {
	const pod = `
metadata:
  generation: 2
  labels: {role: primary}
  annotations: {note: a, kubernetes.io/config.hash: a}
  finalizers: [example.com/hold]
  ownerReferences: [{kind: Secret, name: a, uid: u}]
  managedFields:
  - {manager: creator, operation: Update, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:containers": {'k:{"name":"app"}': {"f:name": {}}}}}}
  - {manager: MANAGER, operation: Update, fieldsType: FieldsV1, fieldsV1: FIELDS}
spec: {nodeName: node-1, activeDeadlineSeconds: 9, containers: [{name: app, image: web}]}`
	const deadline = `"f:spec": {"f:activeDeadlineSeconds": {}}`
	for _, test := range []struct{ manager, fields, want string }{
		{"later", `{"f:spec": {"f:containers": {'k:{"name":"app"}': {"f:image": {}}}}}`, "image"},
		{"later", `{` + deadline + `, "f:metadata": {"f:annotations": {"f:note": {}}}}`, "deadline"},
		{"later", `{` + deadline + `, "f:metadata": {"f:labels": {"f:role": {}}}}`, "deadline labels"},
		{"later", `{` + deadline + `, "f:metadata": {"f:annotations": {"f:kubernetes.io/config.hash": {}}}}`, "deadline source-annotations"},
		{"later", `{` + deadline + `, "f:metadata": {"f:ownerReferences": {'k:{"uid":"u"}': {}}, "f:finalizers": {'v:"example.com/hold"': {}}}}`, "deadline owners finalizers"},
		{"kube-controller-manager", `{` + deadline + `, "f:metadata": {"f:labels": {"f:role": {}}, "f:finalizers": {'v:"example.com/hold"': {}}}}`, "deadline"},
	} {
		var parsed corev1.Pod
		if err := yaml.UnmarshalStrict([]byte(strings.NewReplacer("MANAGER", test.manager, "FIELDS", test.fields).Replace(pod)), &parsed); err != nil {
			t.Fatal(err)
		}
		var found []string
		for _, finding := range examine(&parsed, &owners{}).findings {
			found = append(found, finding.Guard)
		}
		if got := strings.Join(found, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.fields, got, test.want)
		}
	}
}
