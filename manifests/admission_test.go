package manifests

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation/policy"
)

func admission(t *testing.T, body string, options Options) ([]byte, error) {
	loaded, err := policy.Parse([]byte("apiVersion: stillpod.dev/v1\nkind: Policy\n" + body))
	if err != nil {
		t.Fatal(err)
	}
	return Admission(loaded, options)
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
		if bytes.Contains(first, []byte("/validate/off")) {
			t.Error("the label value off calls the server")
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
		{"", Options{Namespace: "a}b"}, `"a}b" is not a namespace's name`},
		{"", Options{Native: true, Explain: true}, "explanations come from the server"},
	} {
		if _, err := admission(t, test.body, test.options); err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("got %.300v, want %s", err, test.want)
		}
	}
}
