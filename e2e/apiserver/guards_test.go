package apiserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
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

func (s *suite) everyCallIsRecorded(t *testing.T) {
	var baggage, tracestate []string
	for i := range 32 {
		// The API server writes each of these bytes back as nine.
		baggage = append(baggage, fmt.Sprintf("a%d=%s,b%[1]d=1", i, strings.Repeat("%ff", 75)))
		tracestate = append(tracestate, fmt.Sprintf("%s%d=%s", strings.Repeat("k", 250), i, strings.Repeat("v", 256)))
	}
	config := rest.CopyConfig(s.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return withHeaders{next, http.Header{
			"Traceparent": {"00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"},
			"Baggage":     {strings.Join(baggage, ",")}, "Tracestate": {strings.Join(tracestate, ",")},
		}}
	})
	for profile, hook := range map[string]string{"advise": "advise", "protect": "enforce.protect"} {
		namespace := "recorded-" + profile
		admin := s.namespace(t, namespace, profile)
		for name, args := range map[string]int{"traced": 1, "large": 100_000} {
			pod := webPod(name)
			pod.Spec.Containers[0].Args = make([]string, args)
			admin.create(t, pod)
			caller := newPodClient(t, config, namespace)
			if err := caller.patch(t, name, imageSwap); profile == "protect" && !apierrors.IsForbidden(err) || profile == "advise" && (err != nil || !caller.warned("stillpod")) {
				t.Errorf("%s under %s: got %v and %q", name, profile, err, caller.warnings)
			}
			recorded := s.awaitAuditEvent(t, namespace, "patch", name).Annotations
			if recorded[hook+".stillpod.dev/profile"] != profile || (recorded[hook+".stillpod.dev/undecoded"] != "") != (name == "large") {
				t.Errorf("%s under %s is recorded as %v", name, profile, recorded)
			}
		}
	}
}

type withHeaders struct {
	next    http.RoundTripper
	headers http.Header
}

func (w withHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	maps.Copy(request.Header, w.headers)
	return w.next.RoundTrip(request)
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
