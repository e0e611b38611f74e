package manifests

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/diff"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

const header = "apiVersion: stillpod.dev/v1\nkind: Policy\n"

func asValues(body string) string {
	return "policy:\n  " + strings.ReplaceAll(body, "\n", "\n  ") + "\n"
}

func admissionObjects(all objects) objects {
	all = slices.DeleteFunc(slices.Clone(all), func(o *unstructured.Unstructured) bool {
		return !strings.HasPrefix(o.GetAPIVersion(), "admissionregistration")
	})
	for _, object := range all {
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "cert-manager.io/inject-ca-from")
	}
	slices.SortFunc(all, func(a, b *unstructured.Unstructured) int {
		return strings.Compare(a.GetKind()+a.GetName(), b.GetKind()+b.GetName())
	})
	return all
}

func TestTheChartAndTheCommandAgree(t *testing.T) {
	stored, err := os.ReadFile(harness.Path("validation/policy/testdata/v1.yaml"))
	harness.Must(t, err)
	bodies := []string{
		"", strings.SplitN(string(stored), header, 2)[1], policygen.Large(),
		"defaultProfile: off\nlockLabel: true\nexcludedNamespaces: [b, a, a, \"123\"]\nprofiles:\n  a: {rules: off, guards: {image: off}}\n  \"1\": {}\nexemptions:",
		"presets: [tekton, tekton, {name: vault, serviceAccounts: [a/b]}]\nexemptions: [{reason: ' a ', subjects: {users: [a], self: false}}]",
		`exemptions: [{reason: "a\u009b\u0085\x7f\ufeff\u2028b", subjects: {users: [" \n a"]}}]`,
	}
	for seed := range uint64(25) {
		bodies = append(bodies, policygen.Generator{Rand: rand.New(rand.NewPCG(seed, 2))}.Policy())
	}
	schema, err := jsonschema.NewCompiler().Compile(harness.Path("manifests/policy.schema.json"))
	harness.Must(t, err)

	for i, body := range bodies {
		loaded, err := policy.Parse([]byte(header + body))
		harness.Must(t, err)
		harness.Must(t, validate(schema, header+body))
		for _, mode := range []string{"webhook", "native"} {
			explain := mode == "webhook" && i%2 == 0
			stream, err := manifests.Admission(loaded, manifests.Options{Native: mode == "native", Namespace: "admission", Explain: explain})
			harness.Must(t, err)
			want, err := harness.ParseObjects(stream)
			harness.Must(t, err)
			all := mustTemplate(t, fmt.Sprintf("mode: %s\nexplain: %t\n%s", mode, explain, asValues(body)), "--namespace=admission")
			if got := admissionObjects(all); !reflect.DeepEqual(got, admissionObjects(want)) {
				t.Fatalf("in %s mode, for\n%s\n%.3000s", mode, body, diff.Diff(got, admissionObjects(want)))
			}
			if mode == "native" {
				continue
			}
			served, err := policy.Parse([]byte(ofKind[corev1.ConfigMap](t, all, "ConfigMap")[0].Data["policy.yaml"]))
			harness.Must(t, err)
			const key = "stillpod.dev/policy-hash"
			if hash := loaded.Hash(); served.Hash() != hash || len(served.Warnings()) > len(loaded.Warnings()) || want[0].GetAnnotations()[key] != hash || ofKind[appsv1.Deployment](t, all, "Deployment")[0].Spec.Template.Annotations[key] != hash {
				t.Fatalf("the server, its pods and the objects do not all have the hash of\n%s", body)
			}
		}
	}
}

func validate(schema *jsonschema.Schema, file string) error {
	var document any
	data, err := yaml.YAMLToJSON([]byte(file))
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err != nil {
		return err
	}
	return schema.Validate(document)
}

func TestABadPolicyFailsTheRenderWithItsCause(t *testing.T) {
	const exemption = "exemptions:\n- reason: test\n  subjects: {self: true}\n  "
	for body, want := range map[string]string{
		"profile: {}":                                                     "'profile' not allowed",
		"profiles: {a: {guards: {imag: deny}}}":                           "imag",
		"profiles: {a: {guards: {image: on}}}":                            "/policy/profiles/a/guards/image",
		"profiles: {a: {extends: b}}":                                     `unknown profile "b"; choose from a, advise`,
		"profiles: {a: {extends: b}, b: {extends: a}}":                    "cycle a -> b -> a",
		"profiles: {A: {}}":                                               "'A'",
		"defaultProfile: protec":                                          `unknown profile "protec"`,
		"excludedNamespaces: [infra-*]":                                   "infra-*",
		"presets: [teckton]":                                              "'tekton'",
		"presets: [{name: vault, namespace: a}]":                          "names no service account",
		"presets: [{name: tekton, namespace: a, serviceAccounts: [a/b]}]": "/policy/presets/0",
		"exemptions: [{subjects: {self: true}}]":                          "reason",
		"exemptions: [{reason: a, subjects: {self: false}}]":              "needs subjects",
		"exemptions: [{reason: a, subjects: {users: []}}]":                "/subjects/users",
		"exemptions: [{reason: a, subjects: {serviceAccounts: [ci]}}]":    "/subjects/serviceAccounts/0",
		exemption + "guards: []":                                          "/exemptions/0/guards",
		exemption + "namespaces:":                                         "/exemptions/0/namespaces",
	} {
		if _, err := policy.Parse([]byte(header + body)); err == nil {
			t.Errorf("the server would load %s", body)
		}
		for _, mode := range []string{"webhook", "native"} {
			if _, err := helm(t, asValues(body), "template", "--set=mode="+mode); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", body, err, want)
			}
		}
	}
}
