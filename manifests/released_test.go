//go:build slow

package manifests

import (
	"os"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/policy/guards/guardtest"
)

func TestTheReleasedObjectsGiveTheSameVerdicts(t *testing.T) {
	t.Parallel()
	read := func(name string) []byte {
		data, err := os.ReadFile("testdata/released/" + name + ".yaml")
		must(t, err)
		return data
	}
	_, body, _ := strings.Cut(string(read("policy")), "kind: Policy\n")
	current := install(t, body)
	released := installObjects(t, current.policy, append(read("webhook"), read("native")...))
	agent := user("system:serviceaccount:tools:agent")
	agent.Extra = map[string]authenticationv1.ExtraValue{"authentication.kubernetes.io/node-name": {"node-1"}}
	for _, e := range guardtest.Examples(t, "..") {
		// The release was wrong about these.
		if strings.Contains(e.Name, " drops the ") || e.Name == "a memory-backed volume grows" {
			continue
		}
		for _, caller := range []authenticationv1.UserInfo{user("developer"), user("ci-deploy"), user("lead", "team-a"), user("system:serviceaccount:shop:vc-a"), agent} {
			for _, profile := range []string{"protect", "strict"} {
				r := request{profile, e.Subresource, e.Old, e.New, caller}
				got, want := current.send(r), released.send(r)
				same := func(a, b string) bool { return flow(policy.ParseTag(a)) == flow(policy.ParseTag(b)) }
				if len(got.routes) != len(want.routes) || got.failsClosed != want.failsClosed || !same(got.refusal, want.refusal) || !same(got.warning, want.warning) {
					t.Errorf("%s, %s, for %s under %s: got %+v, want %+v", e.Guard, e.Name, caller.Username, profile, got, want)
				}
			}
		}
	}
}
