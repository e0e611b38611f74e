package policy_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation/policy"
)

func layered(bodies ...string) (*policy.Policy, error) {
	var files []policy.File
	for i, body := range bodies {
		files = append(files, policy.File{Name: fmt.Sprint(i, ".yaml"), Content: []byte(header + body)})
	}
	return policy.ParseFiles(files...)
}

func TestALaterFileIsLaidOverAnEarlierOne(t *testing.T) {
	const a, b = "{reason: a, subjects: {users: [a]}}", `{reason: b, subjects: {users: ["\tb\n"]}}`
	for _, test := range []struct{ first, second, want string }{
		{"presets: [tekton, kueue]", "presets: [rook, tekton]", "presets: [tekton, kueue, rook]"},
		{"exemptions: [" + a + "]", "exemptions: [" + b + ", " + a + "]", "exemptions: [" + a + ", " + b + "]"},
		{"exemptions: [" + a + "]\npresets: [rook]\nexcludedNamespaces: [a]", "exemptions: []\npresets:\nexcludedNamespaces: [b, a]", "exemptions: [" + a + "]\npresets: [rook]\nexcludedNamespaces: [a, b]"},
		{"lockLabel: true\nhelp: a\ndefaultProfile: strict\nbreakGlassGroups: [a]", "", "lockLabel: true\nhelp: a\ndefaultProfile: strict\nbreakGlassGroups: [a]"},
		{"lockLabel: true\nhelp: a\ndefaultProfile: strict\nbreakGlassGroups: [a]", "lockLabel: false\nhelp: ''\ndefaultProfile: off\nbreakGlassGroups: [b]", "defaultProfile: off\nbreakGlassGroups: [b]"},
		{"profiles: {a: {extends: strict, rules: warn, guards: {image: warn, debug: audit}}}", "profiles: {a: {guards: {debug: off}}}", "profiles: {a: {extends: strict, rules: warn, guards: {image: warn, debug: off}}}"},
		{"defaultProfile: a\nprofiles: {b: {extends: a}}", "profiles: {a: {extends: strict}}", "defaultProfile: a\nprofiles: {a: {extends: strict}, b: {extends: a}}"},
		{"profiles: {strict: {frozen: {labels: [a], annotations: [a]}}}", "profiles: {strict: {frozen: {labels: [b, a], annotations: []}}}", "profiles: {strict: {frozen: {labels: [a, b]}}}"},
		// What a profile inherited stays frozen, and a new profile has its own list as in one file.
		{"profiles: {strict: {frozen: {labels: [a]}}, old: {extends: strict}}", "profiles: {strict: {frozen: {labels: [b]}}, old: {frozen: {labels: [c]}}, new: {extends: strict, frozen: {labels: [c]}}}",
			"profiles: {strict: {frozen: {labels: [a, b]}}, old: {extends: strict, frozen: {labels: [a, b, c]}}, new: {extends: strict, frozen: {labels: [c]}}}"},
	} {
		loaded, err := layered(test.first, test.second)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := loaded.Effective()
		source, _ := loaded.Source(nil, nil)
		if want := effective(t, header+test.want); !bytes.Equal(got, want) || !bytes.Equal(effective(t, string(source)), want) {
			t.Errorf("%s\nunder\n%s\nis, as one file:\n%s", test.first, test.second, source)
		}
	}
}

func TestAFaultNamesItsOwnFile(t *testing.T) {
	for want, bodies := range map[string][]string{
		"0.yaml: line 3: profiles.a.extends: unknown profile": {"profiles: {a: {extends: b}}", "profiles: {a: {rules: warn}}"},
		"1.yaml: line 3: defaultProfile: unknown profile":     {"defaultProfile: strict", "defaultProfile: a"},
		"1.yaml: line 4: policy: key \"help\" appears twice":  {"help: a", "help: a\nhelp: b"},
		"1.yaml: yaml: line": {"", "help: ["},
	} {
		if _, err := layered(bodies...); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := policy.ParseFiles(policy.File{Content: []byte(header)}, policy.File{Content: []byte("help: a")}); err == nil {
		t.Error("a later file needs no apiVersion")
	}
}

func TestALongChainOfProfilesIsRefused(t *testing.T) {
	var chain strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&chain, "  p%d: {extends: p%d}\n", i, i+1)
	}
	if _, err := policy.Parse([]byte("apiVersion: stillpod.dev/v1\nkind: Policy\nprofiles:\n" + chain.String())); err == nil || !strings.Contains(err.Error(), "line 1004: profiles: there are more than 1000") {
		t.Errorf("got %v", err)
	}
}
