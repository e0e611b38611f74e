package webhook

import (
	"fmt"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
)

func TestARoutesVerdictStands(t *testing.T) {
	swap := edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) { pod.Spec.Containers[0].Image = "other" })
	relabel := edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) { pod.Labels["tier"] = "front" })
	illegal := edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) { pod.Spec.Hostname = "other" })
	nothing := edited(t, func(*admissionv1.AdmissionRequest, *corev1.Pod) {})
	for _, test := range []struct {
		route     string
		body      []byte
		code      int32 // 0 if it is allowed
		says      string
		disagrees int
	}{
		{"enforce", swap, 403, "[stillpod profile=protect guards=image]", 0},
		{"enforce", relabel, 403, "this server does not see", 1},
		{"enforce", nothing, 403, "this server does not see", 1},
		{"report", swap, 0, "(guard image)", 1},
		{"report", relabel, 0, "(guard labels)", 0},
		{"report", nothing, 0, "", 0},
		{"report", illegal, 422, "spec.hostname", 0},
	} {
		f := newFixture(t)
		response := f.verdict(t, post("/"+test.route+"/protect", test.body))
		code, said := int32(0), strings.Join(response.Warnings, "\n")
		if response.Result != nil {
			code, said = response.Result.Code, response.Result.Message
		}
		counted := fmt.Sprintf(`stillpod_disagreements_total{profile="protect",route=%q} %d`, test.route, test.disagrees)
		if code != test.code || response.Allowed != (code == 0) || !strings.Contains(said, test.says) || !strings.Contains(f.probe("/metrics").Body.String(), counted) {
			t.Errorf("%s: got %d with %q; want %d with %q, and %s", test.route, code, said, test.code, test.says, counted)
		}
	}
}
