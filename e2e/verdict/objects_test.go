package verdict

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/cel/openapi/resolver"
	"k8s.io/client-go/discovery/cached/memory"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

func render(t *testing.T, body string, options manifests.Options) harness.Objects {
	loaded, err := policy.Parse([]byte(header + body))
	harness.Must(t, err)
	stream, err := manifests.Admission(loaded, options)
	harness.Must(t, err)
	all, err := harness.ParseObjects(stream)
	harness.Must(t, err)
	return all
}

// TestEveryExpressionTypeChecks uses the controller manager's checker, which is what writes
// status.typeChecking, on more expressions than it would look at itself.
func TestEveryExpressionTypeChecks(t *testing.T) {
	s := harness.Cluster(t, "")
	checker := validating.TypeChecker{
		SchemaResolver: &resolver.ClientDiscoveryResolver{Discovery: memory.NewMemCacheClient(s.Client.Discovery())},
		RestMapper:     s.Admin.RESTMapper(),
	}
	body := "lockLabel: true\n" + policygen.Generator{Rand: rand.New(rand.NewPCG(1, 1))}.Policy()
	policies, err := harness.OfKind[admissionregistrationv1.ValidatingAdmissionPolicy](render(t, body, manifests.Options{Native: true}), "ValidatingAdmissionPolicy")
	harness.Must(t, err)
	check := func(context *validating.TypeCheckingContext, name, expression string) {
		if results := checker.CheckExpression(context, expression); len(results) > 0 {
			t.Errorf("%s: %.1500s", name, results)
		}
	}
	for _, p := range policies {
		context := checker.CreateContext(p)
		if warnings := checker.Check(p); len(warnings) > 0 {
			t.Errorf("%s: %v", p.Name, warnings)
		}
		for _, variable := range p.Spec.Variables {
			check(context, p.Name+" "+variable.Name, variable.Expression)
		}
		for _, annotation := range p.Spec.AuditAnnotations {
			check(context, p.Name+" "+annotation.Key, annotation.ValueExpression)
		}
		for _, condition := range p.Spec.MatchConditions {
			check(context, p.Name, condition.Expression)
		}
	}

	onPods := policies[0].DeepCopy()
	onPods.Spec.Variables = nil
	context := checker.CreateContext(onPods)
	if len(checker.CheckExpression(context, "object.spec.hostNetwrok")) == 0 {
		t.Fatal("the checker does not know what a pod has")
	}
	webhook := render(t, body, manifests.Options{Explain: true})
	for _, kind := range []string{"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration"} {
		// The mutating type has every field of the validating one.
		configurations, err := harness.OfKind[admissionregistrationv1.MutatingWebhookConfiguration](webhook, kind)
		harness.Must(t, err)
		for _, configuration := range configurations {
			for _, hook := range configuration.Webhooks {
				check(context, hook.Name, hook.MatchConditions[0].Expression)
			}
		}
	}
}

func TestALargePolicyInstalls(t *testing.T) {
	body := policygen.Large(20)
	// kubectl apply keeps the object, as JSON, in an annotation. The API server says whether that fits.
	s := newStage(t, "")
	for _, options := range []manifests.Options{{}, {Native: true}} {
		for _, object := range render(t, body, options) {
			applied, err := json.Marshal(object)
			harness.Must(t, err)
			annotations := object.GetAnnotations()
			annotations[corev1.LastAppliedConfigAnnotation] = string(applied) + "\n"
			object.SetAnnotations(annotations)
			// Compiling them all would take minutes, and the teams' entries differ only in a name.
			if strings.HasSuffix(object.GetName(), "-team-9") {
				harness.Must(t, s.Admin.Create(t.Context(), object, client.DryRunAll))
			}
			harness.Must(t, apivalidation.ValidateAnnotationsSize(annotations))
		}
	}

	s.namespace(t, "team-99", "team-0")
	pod := s.install(t, policygen.Large(1)).store(t, "team-99", webPod())
	pin := edited(webPod(), func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "registry.example.com/team-99/web@sha256:abc" })
	pod.expect(t, true, "the last exemption", validation.Main, pin, caller{name: "deployer-99@example.com"})
	pod.expect(t, false, "another team", validation.Main, pin, caller{name: "deployer-98@example.com"})
}

func TestNativeMessagesAndRecords(t *testing.T) {
	auditLog := filepath.Join(t.TempDir(), "audit.log")
	s := newStage(t, auditLog)
	s.namespace(t, "shop", "protect")
	pod := s.install(t, "profiles:\n  protect: {guards: {labels: warn, deadline: audit}, frozen: {annotations: [token]}}\n"+probeProfile).store(t, "shop", webPod())
	send := func(changes ...change) answer {
		return pod.send(native, validation.Main, edited(webPod(), changes...), caller{name: "developer"})
	}
	says := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q lacks %q", text, part)
			}
		}
	}
	says(fmt.Sprint(send(swapImage).err), "stillpod's profile protect", "Guard image: container app goes to web:10; instead: ")
	says(send(promote, func(pod *corev1.Pod) { pod.Labels["tier"] = "" }).warnings, "stillpod's profile protect", "Guard labels: label ", ", and 1 more; instead: ")
	if refusal := fmt.Sprint(send(func(pod *corev1.Pod) { pod.Annotations = map[string]string{"token": "s3cr3t"} }).err); strings.Contains(refusal, "s3cr3t") {
		t.Errorf("an annotation's value is in %q", refusal)
	} else {
		says(refusal, "Guard frozen: key token")
	}
	if got := send(func(pod *corev1.Pod) { pod.Spec.ActiveDeadlineSeconds = new(int64(9)) }); got.err != nil || got.warnings != "" {
		t.Errorf("an audited change gets %v and %q", got.err, got.warnings)
	}
	for _, record := range []string{"protect records this change. Guard deadline", "protect warns of this change. Guard labels"} {
		harness.Eventually(t, record, func() error {
			if log, err := os.ReadFile(auditLog); !strings.Contains(string(log), record) {
				return fmt.Errorf("not in the audit log: %w", err)
			}
			return nil
		})
	}
}
