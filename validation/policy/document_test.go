package policy_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation/policy"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func effective(t *testing.T, file string) []byte {
	t.Helper()
	parsed, err := policy.Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	data, err := parsed.Effective()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestAStoredPolicyLoadsWhole(t *testing.T) {
	stored := strings.SplitN(read(t, "testdata/v1.yaml"), header, 2)[1]
	payments := profile(t, "payments", stored)
	if got := fmt.Sprint(payments.Action("labels"), payments.Action("debug"), payments.Action("resize"), payments.Action("image"), payments.ChecksUnscheduled()); got != "denyoffauditdenytrue" {
		t.Errorf("payments is %s", got)
	}
	loaded, err := policy.Load("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := policy.Exemption{
		Reason:     "every key: with 'quotes' # and a hash",
		Subjects:   policy.Subjects{Users: []string{"ci"}, Groups: []string{"ops"}, ServiceAccounts: []string{"tools/agent"}, Self: true, OwnNode: true},
		Namespaces: []string{"db-*"}, Guards: []string{"labels"}, Match: []string{"role", "*"},
	}
	if all := loaded.Exemptions(); !reflect.DeepEqual(all[len(all)-1], want) {
		t.Errorf("got %+v", all[len(all)-1])
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := read(t, "testdata/v1.yaml")
	want := effective(t, clean)
	for name, file := range map[string]string{
		"CRLF":                 strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":                  "\ufeff" + clean,
		"document markers":     "---\n" + clean + "---\n# nothing more\n",
		"no final newline":     strings.TrimSpace(clean),
		"off rewritten":        strings.Replace(clean, "debug: off", "debug: false", 1),
		"the effective policy": string(want),
	} {
		if got := effective(t, file); !bytes.Equal(got, want) {
			t.Errorf("%s gives:\n%s", name, got)
		}
	}
}

func TestABadPolicyNamesThePlaceAndTheChoices(t *testing.T) {
	const exemption = "exemptions:\n- reason: test\n  subjects: {self: true}\n  "
	for body, want := range map[string]string{
		"profile: {}": `line 3: policy: unknown key "profile"; choose from apiVersion, exemptions, kind, presets, profiles`,
		"profiles: {a: {guards: {images: deny}}}":          `line 3: profiles.a.guards: unknown guard "images"; choose from image, owners,`,
		"profiles: {a: {guards: {image: block}}}":          `profiles.a.guards.image: unknown action "block"; choose from deny, warn, audit, off`,
		"profiles: {a: {guards: {image: }}}":               `profiles.a.guards.image: unknown action ""`,
		"profiles: {a: {extends: b}}":                      `profiles.a.extends: unknown profile "b"; choose from a, advise, protect, strict, upstream`,
		"profiles: {a: {extends: b}, b: {extends: a}}":     "cycle a -> b -> a",
		"profiles: {A/b: {}}":                              `profile name "A/b" must be`,
		"presets: [teckton]":                               `presets[0]: unknown preset "teckton"; choose from argo-rollouts,`,
		"presets: tekton":                                  "presets: must be a list",
		"presets: []\npresets: []":                         `line 4: policy: key "presets" appears twice`,
		"exemptions: [{reason: test}]":                     "exemptions[0]: needs subjects",
		"exemptions: [{subjects: {self: true}}]":           "exemptions[0]: needs a reason",
		"exemptions: [{subjects: {serviceAccounts: [a]}}]": "must be written namespace/name",
		exemption + "guards: []":                           "line 6: exemptions[0].guards: is empty",
		exemption + "namespaces:":                          "exemptions[0].namespaces: is empty",
		"---\n" + header:                                   "line 4: a second document",
		"\tpresets: []":                                    "found a tab character",
		"#" + strings.Repeat("x", 1<<20):                   "at most 1 MiB",
	} {
		if _, err := policy.Parse([]byte(header + body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", body, err, want)
		}
	}
	for file, want := range map[string]string{"": "the file is empty", "kind: Policy": "needs apiVersion", "apiVersion: stillpod.dev/v2": "choose from stillpod.dev/v1"} {
		if _, err := policy.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	examples := 0
	for _, page := range pages {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, page), -1) {
			examples++
			if _, err := policy.Parse([]byte(block[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if examples < 3 {
		t.Errorf("found only %d examples", examples)
	}
}

func TestTheManualHasEachGuardsActions(t *testing.T) {
	manual := read(t, "../../docs/policy.md")
	for _, guard := range policy.Guards() {
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", guard,
			profile(t, "advise", "").Action(guard), profile(t, "protect", "").Action(guard), profile(t, "strict", "").Action(guard))
		if !strings.Contains(manual, row) {
			t.Errorf("the manual lacks the row %s", row)
		}
	}
}
