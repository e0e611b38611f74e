package manifests

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/policy/guards/guardtest"
)

func account(name, podUID, node string) authenticationv1.UserInfo {
	caller := user("system:serviceaccount:" + strings.Replace(name, "/", ":", 1))
	caller.Extra = map[string]authenticationv1.ExtraValue{"authentication.kubernetes.io/pod-uid": {podUID}, "authentication.kubernetes.io/node-name": {node}}
	return caller
}

// Each case is the pod shop/web, with the UID u on node-1, whose image goes to web:2.
func TestEachKeyOfAnExemption(t *testing.T) {
	t.Parallel()
	type callers = []authenticationv1.UserInfo
	ci, inGroup := callers{user("ci")}, func(groups ...string) authenticationv1.UserInfo { return user("developer", groups...) }
	old := guardtest.Pod()
	for _, test := range []struct {
		exemption       string
		lifted, refused callers
	}{
		{"subjects: {users: [ci, 'bot-*', 'a\\*', <GUARDS>]}",
			callers{user("ci"), user("bot-\n1"), user("a*"), user("<GUARDS>"), user("bot-" + strings.Repeat("é", 336))},
			callers{user("ci2"), user("a-bot-1"), user("ab"), user("bot-" + strings.Repeat("é", 337))}},
		{"subjects: {serviceAccounts: [ci/release, '*/web']}",
			callers{account("ci/release", "", ""), account("db/web", "", "")},
			callers{account("ci/other", "", ""), user("ci/release"), user("system:serviceaccount:a:b:web"), user("system:serviceaccount:a/b:web")}},
		{`subjects: {groups: [ops, 'team-*', '*-admins', '*oncall*', 'eu-*-dev', "a\nb*"]}`,
			callers{inGroup("a", "ops"), inGroup("a", "team-1"), inGroup("db-admins", "b"), inGroup("an-oncall-rota"), inGroup("a", "eu-1-dev", "b"), inGroup("ops", "x\ny")},
			callers{inGroup(), inGroup("devops"), inGroup("a-team-1"), inGroup("db-admins-2"), inGroup("eu-1", "x-dev"), inGroup("x\nteam-1"), inGroup("a", "b"), inGroup("a\nb")}},
		{"subjects: {groups: ['*']}", callers{inGroup("a"), inGroup(numbered("g", 1024)...)}, callers{inGroup(numbered("g", 1025)...)}},
		{"subjects: {groups: " + flow(numbered("g", 100)) + "}", callers{inGroup(numbered("g", 400)...)}, callers{inGroup(numbered("g", 401)...)}},
		{"subjects: {groups: " + flow(numbered("*g", 100)) + "}",
			callers{inGroup("g1", strings.Repeat("x", 12_796))}, callers{inGroup("g1", strings.Repeat("x", 12_797))}},
		{"subjects: {groups: ['g*1']}", callers{inGroup("g1", strings.Repeat("x", 50_005))}, callers{inGroup("g1", strings.Repeat("x", 50_006))}},
		{"subjects: {self: true}", callers{account("a/b", "u", "")}, callers{account("a/b", "v", "node-1"), user("ci")}},
		{"subjects: {ownNode: true}", callers{account("a/b", "v", "node-1")}, callers{account("a/b", "u", "node-2"), user("ci")}},
		{"subjects: {self: true, ownNode: true, serviceAccounts: [a/b], users: [ci]}",
			callers{account("a/b", "u", ""), account("a/b", "", "node-1")}, callers{account("a/b", "", ""), account("a/c", "u", "node-1"), user("ci")}},
		{"subjects: {serviceAccounts: ['*/web'], ownNamespace: true}", callers{account("shop/web", "", "")}, callers{account("shop2/web", "", ""), account("shop/db", "", "")}},
		{"subjects: {users: [ci]}, namespaces: [shop]", ci, nil},
		{"subjects: {users: [ci]}, namespaces: [db, 's*p']", ci, nil},
		{"subjects: {users: [ci]}, namespaces: [db, 'shop-*']", nil, ci},
		{"subjects: {users: [ci]}, guards: [labels, image]", ci, nil},
		{"subjects: {users: [ci]}, guards: [deadline]", nil, ci},
		{"subjects: {users: [ci]}, match: [a, 'web:2']", ci, nil},
		{"subjects: {users: [ci]}, match: [a, '*:2']", ci, nil},
		{"subjects: {users: [ci]}, match: ['web:20', 'eb:*', 'w.b*']", nil, ci},
		{"subjects: {users: [ci]}, match: ['web:2'], guards: [deadline]", nil, ci},
	} {
		c := install(t, onlyProfile("{extends: upstream, guards: {image: deny, deadline: deny}}")+"exemptions: [{reason: test, "+test.exemption+"}]")
		for i, caller := range slices.Concat(test.lifted, test.refused) {
			name := fmt.Sprintf("%.80s, for %.80s", test.exemption, fmt.Sprint(caller))
			if got := c.agree(name, request{"only", validation.Main, old, edited(old, setImage("web:2")), caller}).Allowed(); got != (i < len(test.lifted)) {
				t.Errorf("%s: allowed: %t", name, got)
			}
		}
	}
}

func TestEveryKeyOfAnExemptionHasARow(t *testing.T) {
	t.Parallel()
	input, err := templateInput(parse(t, ""), Options{})
	must(t, err)
	rows := input["catalog"].(map[string]any)["exemptionKeys"].(map[string]any)
	for prefix, fields := range map[string]reflect.Type{"": reflect.TypeFor[policy.Exemption](), "subjects.": reflect.TypeFor[policy.Subjects]()} {
		for field := range fields.Fields() {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "subjects" && rows[prefix+key] == nil {
				t.Errorf("there is no validation/policy/cel/keys/%s%s.cel", prefix, key)
			}
		}
	}
}

func TestAKeyWithNoRowIsRefused(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"namespaces", "subjects.ownNamespace"} {
		input, err := templateInput(parse(t, "exemptions: [{reason: test, subjects: {self: true, ownNamespace: true}, namespaces: [shop]}]"), Options{})
		must(t, err)
		delete(input["catalog"].(map[string]any)["exemptionKeys"].(map[string]any), key)
		if _, err := link(input); err == nil || !strings.Contains(err.Error(), `"test" has the key `+key+", which has no row") {
			t.Errorf("%s: got %v", key, err)
		}
	}
}
