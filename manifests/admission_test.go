package manifests

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/yaml"
)

func admission(t *testing.T, body string, options Options) ([]byte, error) {
	return Admission(parse(t, body), options)
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	const body = "presets: [patroni]\nprofiles: {b: {extends: strict, frozen: {labels: [app], annotations: [a]}}, a: {guards: {image: audit}}, 'off': {}}"
	for _, options := range []Options{{Explain: true}, {Native: true}} {
		first, err := admission(t, body, options)
		for range 5 {
			if again, _ := admission(t, body, options); err != nil || !bytes.Equal(first, again) {
				t.Fatalf("%+v: the output varies, or %v", options, err)
			}
		}
		if bytes.Contains(first, []byte("/off}")) {
			t.Error("the label value off calls the server")
		}
	}
}

// JSON allows these raw, and YAML does not.
func TestControlCharactersInAPolicyAreEscaped(t *testing.T) {
	const text = `"a\u009b\u0085\x7f\ufeff\ufffe\u2028b"`
	for _, options := range []Options{{}, {Native: true}} {
		stream, err := admission(t, "exemptions: [{reason: "+text+", subjects: {users: ["+text+"]}}]", options)
		if raw := bytes.IndexAny(stream, "\u009b\u0085\x7f\ufeff\ufffe\u2028"); err != nil || raw >= 0 {
			t.Errorf("%+v: one is raw at byte %d, or %v", options, raw, err)
		}
	}
}

func TestWhatCannotBeInstalledIsRefusedClearly(t *testing.T) {
	repeat := func(key, line string, count int) (body string) {
		for i := range count {
			body += fmt.Sprintf(line, i)
		}
		return key + ":\n" + body
	}
	const overBudget = "the policy could spend the API server's CEL budget: "
	exemption := "- {reason: test, subjects: {users: [u%d" + strings.Repeat("x", 200) + "]}}\n"
	for _, test := range []struct {
		body    string
		options Options
		want    string
	}{
		{repeat("profiles", "  p%d: {}\n", 97), Options{}, "the policy is too large: it has 101 profiles"},
		{repeat("exemptions", exemption, 999), Options{}, "the policy is too large: it has 4 profiles and 1001 exemptions"},
		{repeat("exemptions", exemption, 500), Options{}, "the policy is too large: it compiles to an expression of"},
		{repeat("exemptions", exemption, 500), Options{Native: true}, "the policy is too large: it compiles to an expression of"},
		{repeat("exemptions", strings.ReplaceAll(exemption, "x", "&"), 250), Options{}, "the policy is too large: it compiles to an object of"},
		{"profiles: {protect: {frozen: {labels: " + flow(numbered("k", 40_000)) + "}}}", Options{}, "the policy is too large: profiles.protect.frozen.labels has 40000 entries"},
		{"profiles: {protect: {frozen: {annotations: " + flow(numbered("example.com/*", 400)) + "}}}", Options{}, overBudget + "the patterns in profiles.protect.frozen.annotations make"},
		{"exemptions: [{reason: pins, subjects: {self: true}, match: " + flow(numbered("example.com/*", 300)) + "}]", Options{Native: true}, overBudget + `the patterns in match of the exemption "pins" make`},
		{repeat("exemptions", "- {reason: test, subjects: {groups: [eu-*-team-%d]}}\n", 30), Options{}, overBudget + "its exemptions can take 255560 steps for one update, and have 200000; 251060 are for subjects.groups"},
		{repeat("exemptions", "- {reason: test, subjects: {users: [u%d]}, match: [a]}\n", 400), Options{}, overBudget + "its exemptions can take"},
		{"", Options{Namespace: "a}b"}, `"a}b" is not a namespace's name`},
		{"", Options{Native: true, Explain: true}, "explanations come from the server"},
	} {
		if _, err := admission(t, test.body, test.options); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("got %.300v, want %s", err, test.want)
		}
	}
}

// placesOf returns the object that each webhook entry is in.
func placesOf(t *testing.T, body string) (places map[string]string, order []string) {
	stream, err := admission(t, body, Options{})
	must(t, err)
	places = map[string]string{}
	for document := range bytes.SplitSeq(stream, []byte("\n---\n")) {
		var configuration registration.ValidatingWebhookConfiguration
		must(t, yaml.Unmarshal(document, &configuration))
		order = append(order, configuration.Name)
		for _, hook := range configuration.Webhooks {
			places[hook.Name] = configuration.Name
		}
	}
	return places, order
}

func TestAnEnforcingEntryStaysWhereItIs(t *testing.T) {
	for _, count := range []int{1, 7, 30} {
		body := "profiles:\n"
		for i := range count {
			body += fmt.Sprintf("  a%d: {extends: strict}\n", i)
		}
		body += "exemptions:\n"
		for i := range 10 * count {
			body += fmt.Sprintf("- {reason: test, subjects: {users: [u%d]}}\n", i)
		}
		places, order := placesOf(t, body)
		for profile, want := range map[string]string{"protect": "stillpod", "strict": "stillpod", "a0": "stillpod-enforce-a0"} {
			if got := places["enforce."+profile+".stillpod.dev"]; got != want {
				t.Errorf("with %d profiles, that of %s is in %q", count, profile, got)
			}
		}
		// An upgrade from a release that had it in stillpod adds it before it takes it away.
		if order[0] != "stillpod-enforce-a0" {
			t.Errorf("the objects come in the order %v", order)
		}
	}
}

func TestOnlyWhatDeniesFailsClosed(t *testing.T) {
	c := install(t, "")
	got := map[string]registration.FailurePolicyType{}
	for _, hook := range c.hooks {
		got[*hook.ClientConfig.Service.Path] = *hook.FailurePolicy
	}
	for _, native := range c.policies {
		got[native.Name] = *native.Spec.FailurePolicy
	}
	const want = `{"/enforce/protect":"Fail","/enforce/strict":"Fail","/report/advise":"Ignore","/report/protect":"Ignore","/report/strict":"Ignore",` +
		`"stillpod-enforce":"Fail","stillpod-namespaces":"Fail","stillpod-report":"Ignore"}`
	if flow(got) != want {
		t.Errorf("got %s", flow(got))
	}
}
