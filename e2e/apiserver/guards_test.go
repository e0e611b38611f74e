package apiserver

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func (s *suite) editorIsRefused(t *testing.T) {
	s.namespace(t, "protected", "protect").create(t, webPod("web"))
	editor := s.editor(t, "protected", "editor")

	err := editor.patch(t, "web", imageSwap)
	if !apierrors.IsForbidden(err) {
		t.Fatalf("got %v, want Forbidden", err)
	}
	for _, part := range []string{"spec.containers[0].image", "guard image", `"example.com/web:1" to "example.com/web:2"`} {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
	harness.Must(t, editor.patch(t, "web", `{"metadata": {"annotations": {"note": "harmless"}}}`))
}

func (s *suite) editorIsWarned(t *testing.T) {
	s.namespace(t, "advised", "").create(t, webPod("web"))
	editor := s.editor(t, "advised", "editor")

	harness.Must(t, editor.patch(t, "web", imageSwap))
	if !editor.warned("spec.containers[0].image (guard image)") || !editor.warned("instead: ") {
		t.Errorf("warnings: %q", editor.warnings)
	}
}

func (s *suite) boundTokenIsSelf(t *testing.T) {
	admin := s.namespace(t, "database", "strict")
	leader := admin.create(t, webPod("db-0"))
	admin.create(t, webPod("db-1"))
	token, err := s.Client.CoreV1().ServiceAccounts("database").CreateToken(t.Context(), "default", &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{
			BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: leader.Name, UID: leader.UID},
		},
	}, metav1.CreateOptions{})
	harness.Must(t, err)
	config := rest.AnonymousClientConfig(s.Config)
	config.BearerToken = token.Status.Token
	self := s.grantEdit(t, "database", "system:serviceaccount:database:default", config)

	const promote = `{"metadata": {"labels": {"role": "primary"}}}`
	harness.Must(t, self.patch(t, "db-0", promote))
	if err := self.patch(t, "db-1", promote); err == nil || !strings.Contains(err.Error(), "guard labels") {
		t.Errorf("relabelling another pod: got %v, want the labels guard", err)
	}
}

func (s *suite) auditAnnotationsAreLogged(t *testing.T) {
	admin := s.namespace(t, "audited", "protect")
	admin.create(t, webPod("web"))
	if err := admin.patch(t, "web", imageSwap); !apierrors.IsForbidden(err) {
		t.Fatalf("got %v, want Forbidden", err)
	}

	event := s.awaitAuditEvent(t, "audited", "patch", "web")
	for key, want := range map[string]string{
		"profile":  "protect",
		"decision": "deny",
		"findings": "deny image spec.containers[0].image",
		"effect":   "applies to container app at the next start",
	} {
		if got := event.Annotations["enforce.protect.stillpod.dev/"+key]; got != want {
			t.Errorf("annotation %s is %q, want %q", key, got, want)
		}
	}
}

func (s *suite) awaitAuditEvent(t *testing.T, namespace, verb, name string) (event auditv1.Event) {
	harness.Eventually(t, "an audit event", func() error {
		log, err := os.ReadFile(s.auditLog)
		for line := range strings.Lines(string(log)) {
			event = auditv1.Event{}
			if json.Unmarshal([]byte(line), &event) == nil && event.Verb == verb && event.ObjectRef.Namespace == namespace && event.ObjectRef.Name == name {
				return nil
			}
		}
		return errors.Join(err, errors.New("not logged"))
	})
	return event
}
