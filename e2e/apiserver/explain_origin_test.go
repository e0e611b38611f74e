package apiserver

import (
	"bufio"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// TestExplain has a cluster of its own, in which stillpod only explains.
func TestExplain(t *testing.T) {
	s := &suite{auditLog: filepath.Join(t.TempDir(), "audit.log")}
	s.stillpod = harness.Stillpod(t)
	s.ControlPlane = harness.Cluster(t, s.auditLog)
	explain, err := harness.ReadYAML[admissionregistrationv1.MutatingWebhookConfiguration]("manifests/components/explain/webhook.yaml")
	harness.Must(t, err)
	explain.Webhooks[0].ClientConfig = s.stillpod.ClientConfig("/explain")
	explain.Webhooks[0].TimeoutSeconds = new(int32(10))
	_, err = s.Client.AdmissionregistrationV1().MutatingWebhookConfigurations().Create(t.Context(), explain, metav1.CreateOptions{})
	harness.Must(t, err)

	t.Run("the origin with a mutating webhook", s.originWithAWebhook)
	t.Run("the origin with LimitRanger", s.originWithLimitRanger)
	t.Run("a binding is the way to a node", s.bindingIsAccepted)
}

// mutateLabel names the patch that the test's webhook is to apply.
const mutateLabel = "example.com/mutate"

func (s *suite) originWithAWebhook(t *testing.T) {
	admin := s.namespace(t, "origin", "advise")
	s.plantMutator(t, "origin", map[string]string{
		"add-env":         `{"op": "add", "path": "/spec/containers/0/env/-", "value": {"name": "TRACE", "value": "on"}}`,
		"repeat-env":      `{"op": "add", "path": "/spec/containers/0/env/-", "value": {"name": "TOKEN", "value": "again"}}`,
		"change-env":      `{"op": "replace", "path": "/spec/containers/0/env/0/value", "value": "new-secret"}`,
		"drop-env":        `{"op": "remove", "path": "/spec/containers/0/env"}`,
		"drop-toleration": `{"op": "remove", "path": "/spec/tolerations/0"}`,
		"add-gate":        `{"op": "add", "path": "/spec/schedulingGates", "value": [{"name": "example.com/late"}]}`,
		"reorder":         `{"op": "move", "from": "/spec/containers/1", "path": "/spec/containers/0"}`,
	})
	admin.create(t, webPod("probe"))
	mutate := func(name string) string { return `"metadata": {"labels": {"` + mutateLabel + `": "` + name + `"}}` }
	harness.Eventually(t, "both webhooks", func() error {
		if err := admin.dryRun(t, "probe", "{"+mutate("add-env")+"}"); !admin.warned("TRACE") {
			return errors.Join(err, errors.New("no warning"))
		}
		return nil
	})

	const (
		mutator = "a mutating webhook"
		apply   = `"apiVersion": "v1", "kind": "Pod", `
	)
	app := func(fields string) string { return `"spec": {"containers": [{"name": "app", ` + fields + `}]}` }
	for name, test := range map[string]struct {
		patch, origin, says, hides string
		patchType                  types.PatchType
	}{
		"admission-adds":       {patch: mutate("add-env"), origin: "admission", says: mutator, hides: "instead:"},
		"admission-repeats":    {patch: mutate("repeat-env"), origin: "admission", says: mutator},
		"admission-changes":    {patch: mutate("change-env"), origin: "admission", says: mutator, hides: "-secret"},
		"admission-removes":    {patch: mutate("drop-env"), origin: "admission", says: mutator, hides: "old client"},
		"admission-toleration": {patch: mutate("drop-toleration"), origin: "admission", says: mutator, hides: "keep every"},
		"admission-gate":       {patch: mutate("add-gate"), origin: "admission", says: mutator},
		"admission-on-apply":   {patch: apply + mutate("change-env"), patchType: types.ApplyPatchType, origin: "admission", says: mutator},
		"order-is-unrecorded":  {patch: mutate("reorder"), origin: "unknown", says: "cannot tell who"},
		"both":                 {patch: mutate("add-gate") + ", " + app(`"workingDir": "/srv"`), origin: "admission", says: "the caller changed spec.containers[0].workingDir"},

		"caller-adds":       {patch: app(`"env": [{"name": "TRACE", "value": "on"}]`), origin: "caller", says: "instead:", hides: mutator},
		"caller-changes":    {patch: app(`"env": [{"name": "TOKEN", "value": "new-secret"}]`), origin: "caller", says: "the caller made", hides: "old client"},
		"caller-removes":    {patch: app(`"env": null`), origin: "caller", says: "old client", hides: mutator},
		"caller-toleration": {patch: `"spec": {"tolerations": [{"key": "spot", "operator": "Exists"}]}`, origin: "caller", says: "replaces the whole list"},
		"caller-applies":    {patch: apply + app(`"resources": {"limits": {"cpu": "1"}}`), patchType: types.ApplyPatchType, origin: "caller", says: "the caller made"},
		"record-cleared":    {patch: `"metadata": {"managedFields": [{}]}, ` + app(`"env": null`), origin: "unknown", says: "has no managedFields", hides: "old client"},
	} {
		t.Run(name, func(t *testing.T) {
			pod := webPod(name)
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "proxy", Image: "example.com/proxy:1"})
			pod.Spec.Tolerations = []corev1.Toleration{{Key: "dedicated", Operator: corev1.TolerationOpExists}}
			admin.create(t, pod)
			if test.patchType == "" {
				test.patchType = types.StrategicMergePatchType
			}
			admin.warnings = nil
			_, err := admin.Patch(t.Context(), name, test.patchType, []byte("{"+test.patch+"}"), metav1.PatchOptions{FieldManager: "editor"})
			if !apierrors.IsInvalid(err) || !admin.warned(test.says) || test.hides != "" && admin.warned(test.hides) {
				t.Errorf("got %q and %.200v", admin.warnings, err)
			}
			s.wantOrigin(t, name, test.origin)
		})
	}
}

func (s *suite) originWithLimitRanger(t *testing.T) {
	admin := s.namespace(t, "limited", "advise")
	for _, name := range []string{"by-plugin", "by-caller"} {
		pod := webPod(name)
		pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}
		pod.Spec.Containers[0].Resources.Limits = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}
		admin.create(t, pod)
	}
	limit := func(name string, defaults corev1.ResourceList) {
		_, err := s.Client.CoreV1().LimitRanges("limited").Create(t.Context(), &corev1.LimitRange{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Spec:       corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{Type: corev1.LimitTypeContainer, Default: defaults}}},
		}, metav1.CreateOptions{})
		harness.Must(t, err)
		harness.Eventually(t, "the LimitRange", func() error {
			pod, err := admin.Create(t.Context(), webPod("probe"), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			if err == nil && !strings.Contains(pod.Annotations["kubernetes.io/limit-ranger"], name) {
				return errors.New("no default yet")
			}
			return err
		})
	}
	request := func(cpu string) string {
		return `{"spec": {"containers": [{"name": "app", "resources": {"requests": {"cpu": "` + cpu + `"}}}]}}`
	}

	// A default that does no harm is not blamed for the caller's mistake.
	limit("memory", corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")})
	if err := admin.patch(t, "by-caller", request("2"), "resize"); !apierrors.IsInvalid(err) || admin.warned("LimitRange") {
		t.Errorf("got %q and %v", admin.warnings, err)
	}
	s.wantOrigin(t, "by-caller", "caller")

	limit("ephemeral-storage", corev1.ResourceList{corev1.ResourceEphemeralStorage: resource.MustParse("1Gi")})
	if err := admin.patch(t, "by-plugin", request("200m"), "resize"); !apierrors.IsInvalid(err) || !admin.warned("LimitRange") || admin.warned("webhook") {
		t.Errorf("got %q and %v", admin.warnings, err)
	}
	s.wantOrigin(t, "by-plugin", "admission")

	// The advice is to recreate the pod. A resize that passes validation needs the pod's node.
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1", Labels: map[string]string{corev1.LabelOSStable: "linux"}}}
	node.Status.Allocatable = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("8"), corev1.ResourceMemory: resource.MustParse("8Gi")}
	_, err := s.Client.CoreV1().Nodes().Create(t.Context(), node, metav1.CreateOptions{})
	harness.Must(t, err)
	pod := webPod("recreated")
	pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}
	admin.create(t, pod)
	harness.Eventually(t, "the resize", func() error { return admin.patch(t, "recreated", request("200m"), "resize") })
}

func (s *suite) bindingIsAccepted(t *testing.T) {
	admin := s.namespace(t, "pending", "advise")
	pod := webPod("web")
	pod.Spec.NodeName, pod.Spec.SchedulingGates = "", []corev1.PodSchedulingGate{{Name: "example.com/quota"}}
	admin.create(t, pod)
	if err := admin.patch(t, "web", `{"spec": {"nodeName": "node-2"}}`); !apierrors.IsInvalid(err) || !admin.warned("remove the scheduling gates") || !admin.warned("create a Binding") {
		t.Errorf("got %q and %.200v", admin.warnings, err)
	}
	harness.Must(t, admin.patch(t, "web", `{"spec": {"schedulingGates": null}}`))
	harness.Must(t, admin.Bind(t.Context(), &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Name: "web"}, Target: corev1.ObjectReference{Kind: "Node", Name: "node-2"},
	}, metav1.CreateOptions{}))
}

// plantMutator registers a webhook that applies the JSON patch operation which a pod's label names.
func (s *suite) plantMutator(t *testing.T, namespace string, operations map[string]string) {
	mutator := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		var pod metav1.PartialObjectMetadata
		if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &pod) != nil {
			t.Error("the mutator got no pod")
			return
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		if operation := operations[pod.Labels[mutateLabel]]; operation != "" {
			review.Response.PatchType, review.Response.Patch = new(admissionv1.PatchTypeJSONPatch), []byte("["+operation+"]")
		}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			t.Error(err)
		}
	}))
	t.Cleanup(mutator.Close)
	s.registerMutating(t, namespace, admissionregistrationv1.WebhookClientConfig{
		URL:      &mutator.URL,
		CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: mutator.Certificate().Raw}),
	})
}

// wantOrigin reads the audit annotation of the one refused update to a pod.
func (s *suite) wantOrigin(t *testing.T, pod, want string) {
	t.Helper()
	var got string
	harness.Eventually(t, "the audit event", func() error {
		log, err := os.Open(s.auditLog)
		if err != nil {
			return err
		}
		defer log.Close() //nolint:errcheck // It was only read.
		for events := json.NewDecoder(bufio.NewReader(log)); ; {
			var event auditv1.Event
			if err := events.Decode(&event); err != nil {
				return err
			}
			if event.ObjectRef != nil && event.ObjectRef.Name == pod && event.Verb == "patch" {
				got = event.Annotations["explain.stillpod.dev/origin"]
				return nil
			}
		}
	})
	if got != want {
		t.Errorf("the audit annotation origin is %q, want %q", got, want)
	}
}
