package apiserver

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func (s *suite) refusalIsExplained(t *testing.T) {
	admin := s.namespace(t, "explained", "advise")
	admin.create(t, webPod("web"))

	err := admin.patch(t, "web", envChange)
	if !apierrors.IsInvalid(err) || strings.Contains(err.Error(), "stillpod") {
		t.Errorf("got %v, want Kubernetes' own 422", err)
	}
	if !admin.warned("spec.containers[0].env[0].value") || admin.warned("-secret") {
		t.Errorf("want the path and no value, got %q", admin.warnings)
	}

	admin.warnings = nil
	if _, err := admin.Update(t.Context(), webPod("web"), metav1.UpdateOptions{}); !apierrors.IsInvalid(err) || !admin.warned("a manifest written over a live pod") {
		t.Errorf("replacing with the manifest: got %v and %q", err, admin.warnings)
	}
}

func (s *suite) staleWriteConflicts(t *testing.T) {
	admin := s.namespace(t, "stale", "strict")
	stale := admin.create(t, webPod("web"))
	harness.Must(t, admin.patch(t, "web", `{"metadata": {"annotations": {"note": "newer"}}}`))

	stale.Spec.Containers[0].Env = nil
	stale.Spec.Containers[0].Image = "example.com/web:2"
	if _, err := admin.Update(t.Context(), stale, metav1.UpdateOptions{}); !apierrors.IsConflict(err) || len(admin.warnings) > 0 {
		t.Errorf("got %v and %q, want a conflict and no warning", err, admin.warnings)
	}
}

func (s *suite) mutatorIsBlamed(t *testing.T) {
	admin := s.namespace(t, "injected", "advise")
	s.plantInjector(t, "injected", admin)
	if !admin.warned("spec.containers (rule spec-immutable): gained proxy") || !admin.warned("admission made this change") {
		t.Errorf("warnings: %q", admin.warnings)
	}
}

// plantInjector registers a webhook that adds a container on every update, and returns once that
// has had a harmless one refused.
func (s *suite) plantInjector(t *testing.T, namespace string, admin *podClient) {
	injector := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			t.Error(err)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch),
			Patch: []byte(`[{"op": "add", "path": "/spec/containers/-", "value": {"name": "proxy", "image": "example.com/proxy:1"}}]`),
		}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(injector.Close)
	s.registerMutating(t, namespace, admissionregistrationv1.WebhookClientConfig{
		URL:      &injector.URL,
		CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: injector.Certificate().Raw}),
	})
	admin.create(t, webPod("victim"))
	harness.Eventually(t, "the injector", func() error {
		if err := admin.patch(t, "victim", `{"metadata": {"annotations": {"note": "harmless"}}}`); !apierrors.IsInvalid(err) {
			return errors.Join(err, errors.New("not refused"))
		}
		return nil
	})
}
