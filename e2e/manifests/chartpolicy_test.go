package manifests

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
	stored, err := os.ReadFile(harness.Path("validation/policy/testdata/db17023.yaml"))
	harness.Must(t, err)
	bodies := []string{
		"", strings.SplitN(string(stored), header, 2)[1], policygen.Large(),
		"defaultProfile: off\nlockLabel: true\nexcludedNamespaces: [b, a, a, \"123\"]\nprofiles:\n  a: {rules: off, guards: {image: off}}\n  \"1\": {}\nexemptions:",
		"presets: [tekton, tekton, {name: vault, serviceAccounts: [a/b]}]\nexemptions: [{reason: ' a ', subjects: {users: [a], self: false}}]",
		"help: >\n  Ask\n  <us>\nbreakGlassGroups: [sre]\nexemptions: [{reason: break-glass, subjects: {groups: [sre]}}, {reason: a, subjects: {granted: true, self: false}, pods: [a]}]",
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
		"profile: {}":                                                             "'profile' not allowed",
		"profiles: {a: {guards: {imag: deny}}}":                                   "imag",
		"profiles: {a: {guards: {image: on}}}":                                    "/policy/profiles/a/guards/image",
		"profiles: {a: {extends: b}}":                                             `unknown profile "b"; choose from a, advise`,
		"profiles: {a: {extends: b}, b: {extends: a}}":                            "cycle a -> b -> a",
		"profiles: {A: {}}":                                                       "'A'",
		"defaultProfile: protec":                                                  `unknown profile "protec"`,
		"excludedNamespaces: [infra-*]":                                           "infra-*",
		"presets: [teckton]":                                                      "'tekton'",
		"presets: [{name: vault, namespace: a}]":                                  "names no service account",
		"presets: [{name: tekton, namespace: a, serviceAccounts: [a/b]}]":         "/policy/presets/0",
		"exemptions: [{subjects: {self: true}}]":                                  "reason",
		"exemptions: [{reason: a, subjects: {self: false}}]":                      "needs subjects",
		"exemptions: [{reason: a, subjects: {users: []}}]":                        "/subjects/users",
		"exemptions: [{reason: a, subjects: {serviceAccounts: [ci]}}]":            "/subjects/serviceAccounts/0",
		exemption + "until: 2027-02-30":                                           "until: must be a time",
		"exemptions: [{reason: a, subjects: {granted: true}, until: 2027-01-08}]": "both granted and until",
		"help: " + strings.Repeat("a", 201):                                       "/policy/help",
		"breakGlassGroups: [sre-*]":                                               "/policy/breakGlassGroups",
		exemption + "guards: []":                                                  "/exemptions/0/guards",
		exemption + "namespaces:":                                                 "/exemptions/0/namespaces",
	} {
		if _, err := policy.Parse([]byte(header + body)); err == nil {
			t.Errorf("the server would load %s", body)
		}
		for _, mode := range []string{"webhook", "native"} {
			if _, err := helm(t, asValues(body), "template", "--set=mode="+mode); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", body, err, want)
			}
		}
		if _, err := helm(t, "", "template", policyFile(t, header+body)); err == nil || !strings.Contains(err.Error(), "policy") {
			t.Errorf("%s, as a file: got %v", body, err)
		}
	}
}

// policyFile returns the flag that gives Helm a policy file.
func policyFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	harness.Must(t, os.WriteFile(path, []byte(content), 0o600))
	return "--set-file=policy=" + path
}

func TestTheChartTakesAPolicyFileAsItIs(t *testing.T) {
	example, err := os.ReadFile(harness.Path("manifests/example/policy.yaml"))
	harness.Must(t, err)
	stored, err := os.ReadFile(harness.Path("validation/policy/testdata/db17023.yaml"))
	harness.Must(t, err)
	for _, file := range []string{
		string(example), string(stored), "\ufeff" + strings.ReplaceAll("# a\n---\n"+string(example)+"--- # b\n", "\n", "\r\n"),
		header + "defaultProfile: off\nexemptions:\n- &a {reason: a, subjects: {users: [ci]}, until: 2999-01-08T17:00:00Z}\n- {<<: *a, reason: b}\n...\n",
		header + policygen.Generator{Rand: rand.New(rand.NewPCG(1, 2)), Temporary: true}.Policy(),
	} {
		loaded, err := policy.Parse([]byte(file))
		harness.Must(t, err)
		all := mustTemplate(t, "", policyFile(t, file))
		served, err := policy.Parse([]byte(ofKind[corev1.ConfigMap](t, all, "ConfigMap")[0].Data["policy.yaml"]))
		harness.Must(t, err)
		got, _ := served.Effective()
		if want, _ := loaded.Effective(); string(got) != string(want) || admissionObjects(all)[0].GetAnnotations()["stillpod.dev/policy-hash"] != loaded.Hash() {
			t.Errorf("for\n%s\nthe server gets\n%s", file, got)
		}
	}
	for file, want := range map[string]string{
		"presets: [tekton]":       "needs apiVersion",
		header + "---\n" + header: "has 2 documents",
		header + "presets: [":     "not valid YAML",
		header + "lockLabl: true": `unknown key "lockLabl"`,
		header + "profiles: {a: {rules: no}, b: {guards: {image: denny}}}": `policy.profiles.b.guards.image: unknown value "denny"`,
	} {
		if _, err := helm(t, "", "template", policyFile(t, file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", file, err, want)
		}
	}
}

func TestAnUntilRollsThePodsAndLeavesTheObjects(t *testing.T) {
	const hotfix = "exemptions: [{reason: hotfix, subjects: {users: [ci]}, until: %s}]"
	first, second := mustTemplate(t, asValues(fmt.Sprintf(hotfix, "2001-01-01"))), mustTemplate(t, asValues(fmt.Sprintf(hotfix, "2999-01-01")))
	pods := func(all objects) corev1.PodTemplateSpec {
		return ofKind[appsv1.Deployment](t, all, "Deployment")[0].Spec.Template
	}
	if reflect.DeepEqual(pods(first), pods(second)) || !reflect.DeepEqual(admissionObjects(first), admissionObjects(second)) {
		t.Error("the pods are the same, or the objects are not")
	}
	if _, err := helm(t, asValues(fmt.Sprintf(hotfix, "2999-01-01")), "template", "--set=mode=native"); err == nil || !strings.Contains(err.Error(), "native mode cannot end it") {
		t.Errorf("got %v", err)
	}
}

// Helm keeps the objects, among the rest, as JSON that is compressed and then in base64.
func TestWhatRendersFitsAHelmRelease(t *testing.T) {
	withProfiles := func(count int) string {
		var profiles string
		for i := range count {
			profiles += fmt.Sprintf("  more-%d: {extends: team-1}\n", i)
		}
		return asValues(strings.Replace(policygen.Large(), "profiles:\n", "profiles:\n"+profiles, 1))
	}
	if _, err := helm(t, withProfiles(40), "template"); err == nil || !strings.Contains(err.Error(), "too large for Helm") {
		t.Errorf("got %.300v", err)
	}
	stream, err := helm(t, withProfiles(18), "template")
	harness.Must(t, err)
	var stored bytes.Buffer
	compressor, _ := gzip.NewWriterLevel(&stored, gzip.BestCompression)
	harness.Must(t, errors.Join(json.NewEncoder(compressor).Encode(string(stream)), compressor.Close()))
	const chartAndValues = 80_000
	if size := base64.StdEncoding.EncodedLen(stored.Len() + chartAndValues); size > 1<<20 || size < 800_000 {
		t.Errorf("a policy near the limit takes %d bytes", size)
	}
}
