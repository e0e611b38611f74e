//go:build slow

package manifests

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/policy/guards/guardtest"
)

const (
	main, status = validation.Main, validation.Status
	exists       = corev1.TolerationOpExists
)

func TestPastALimitAGuardFiresAndOnlyAWholeExemptionLiftsIt(t *testing.T) {
	t.Parallel()
	c := install(t, "profiles: {all: "+guardtest.Profile("deny")+"}\nexemptions: [{reason: any key, subjects: {users: [matched]}, match: ['*']}, {reason: whole, subjects: {users: [whole]}}]")
	type update struct{ given, change change }
	for _, test := range []struct {
		guard       string
		subresource validation.Subresource
		most        int
		of          func(size int) update
	}{
		{"image", main, 4096, func(n int) update { return update{containers(n, "web:1"), setImage("web:2")} }},
		{"resize", validation.Resize, 4096, func(n int) update { return update{containers(n, "web:1"), shrink(1)} }},
		{"resize", validation.Resize, 500, func(n int) update { return update{containers(n, "web:1"), shrink(n)} }},
		{"debug", validation.EphemeralContainers, 4096, func(n int) update { return update{debuggers(n - 1), debuggers(n)} }},
		{"owners", main, 50, func(n int) update { return update{owners(1, "a"), owners(n, "a")} }},
		{"owners", main, 50, func(n int) update { return update{owners(n, "a"), owners(1, "a")} }},
		{"resize", validation.Resize, 4096, func(n int) update { return update{volumes(n, "2Mi"), volumes(n, "1Mi")} }},
		{"finalizers", main, 50, func(n int) update { return update{finalizers(1), finalizers(n)} }},
		{"readiness", status, 100, func(n int) update { return update{conditions(1), conditions(n)} }},
		{"labels", main, 5120, func(n int) update { return update{withLabels("l", n), relabel("l", 1)} }},
		{"labels", main, 1000, func(n int) update { return update{nil, relabel("l", n)} }},
		{"frozen", main, 5120, func(n int) update { return update{withAnnotations("a", 1, ""), withAnnotations("a", n, "")} }},
		{"frozen", main, 5120, func(n int) update { return update{withAnnotations("a", 3000, ""), withAnnotations("b", n-3000, "")} }},
		{"tolerations", main, 1000, func(n int) update { return update{nil, tolerate("t", n, exists, "NoSchedule")} }},
		{"tolerations", main, 110, func(n int) update { return update{tolerate("t", n, exists, ""), reverseTolerations} }},
		{"tolerations", main, 5, func(n int) update { return update{tolerate("t", n, "Gt", ""), reverseTolerations} }},
		{"tolerations", main, 5000, func(n int) update {
			return update{tolerate(strings.Repeat("t", 54), 89, exists, ""), tolerate(strings.Repeat("u", n-4975), 1, exists, "")}
		}},
		{"node-status", status, 51_996, func(n int) update { return update{nil, emptyStatuses(n)} }},
		{"node-status", status, 118, func(n int) update { return update{statuses(numbered("c", n), 1), reverseStatuses} }},
		{"node-status", status, 5000, func(n int) update { return update{statuses(numbered("c", n), 1), becomeReady} }},
	} {
		for _, size := range []int{test.most, test.most + 1} {
			u, name := test.of(size), fmt.Sprint(test.guard, " at ", size)
			r := request{"all", test.subresource, edited(guardtest.Pod(), u.given), edited(guardtest.Pod(), u.given, u.change), user("matched")}
			decision := c.agree(name, r)
			gaveUp := slices.ContainsFunc(decision.Findings, func(f policy.Finding) bool {
				return f.Guard == test.guard && f.Match == "(too long)" && f.Action == policy.Deny
			})
			if gaveUp != (size > test.most) || decision.Allowed() == gaveUp {
				t.Errorf("%s: got %v", name, decision.Counts)
			}
			if r.user = user("whole"); size > test.most && !c.agree(name, r).Allowed() {
				t.Errorf("%s: a whole exemption does not lift it", name)
			}
		}
	}
}

func TestRemovingAFinalizerPassesAtAnyLength(t *testing.T) {
	t.Parallel()
	c, old := install(t, onlyProfile("{extends: upstream, guards: {finalizers: deny}}")), edited(guardtest.Pod(), finalizers(3000))
	for _, left := range []int{2999, 50, 0} {
		if !c.agree("finalizers", request{"only", main, old, edited(old, finalizers(left)), user("developer")}).Allowed() {
			t.Errorf("it is refused with %d left", left)
		}
	}
}

func TestWhatOneProfileFreezesIsNoLimitInAnother(t *testing.T) {
	t.Parallel()
	c := install(t, "profiles: {advise: &none {extends: upstream}, protect: *none, strict: *none, "+
		"a: {extends: upstream, guards: {frozen: deny}, frozen: {labels: [a]}}, b: {extends: a, frozen: {annotations: [b]}}}")
	for profile, want := range map[string]bool{"a": true, "b": false} {
		r := request{profile, main, guardtest.Pod(), edited(guardtest.Pod(), withAnnotations("a", 6000, "")), user("developer")}
		if got := c.agree(profile, r).Allowed(); got != want {
			t.Errorf("%s allows it: %t", profile, got)
		}
	}
}

func TestPatternsAreTriedOnlyWhereTheyAreAffordable(t *testing.T) {
	t.Parallel()
	c := install(t, "profiles: {all: "+guardtest.Profile("deny")+"}\nexemptions: [{reason: test, subjects: {users: [ci]}, guards: [image], match: ['web:*']}]")
	for _, test := range []struct {
		name          string
		given, change change
		allowed       bool
	}{
		{"an image that fits", nil, setImage("web:" + strings.Repeat("é", 99_935)), true},
		{"a longer image", nil, setImage("web:" + strings.Repeat("é", 99_936)), false},
		{"5,000 short annotations", nil, withAnnotations("a", 5000, ""), true},
		{"5,000 long annotations", nil, withAnnotations("example.com/a", 5000, ""), false},
	} {
		old := edited(guardtest.Pod(), test.given)
		if decision := c.agree(test.name, request{"all", main, old, edited(old, test.change), user("ci")}); decision.Allowed() != test.allowed {
			t.Errorf("%s: got %v", test.name, decision.Counts)
		}
	}
}

// Each update is at the limits of every guard of its endpoint at once.
func TestNoPodTakesMoreThanItsShareOfTheBudget(t *testing.T) {
	t.Parallel()
	dearRegex := func(length int) string { return "*" + strings.Repeat("a", length-13) + "*" }
	profile := strings.Replace(guardtest.Profile("deny"), guardtest.Frozen, fmt.Sprintf("{labels: ['%s'], annotations: ['%[1]s']}", dearRegex(39)), 1)
	body := "profiles: {all: " + profile + "}\nexemptions:\n- {reason: test, subjects: {users: [ci]}, match: ['" + dearRegex(198) + "']}\n"
	c := install(t, body)
	policySteps := c.limit("policySteps")
	// This policy's patterns take all that they may of images. Others could do so of the other keys too.
	const otherPatterns = 150_000
	long := strings.Repeat("k", 40)
	dearest := func(name string, subresource validation.Subresource, given, change change) {
		c.dearest = 0
		old := edited(guardtest.Pod(), given)
		c.agree(name, request{"all", subresource, old, edited(old, change), user("ci", numbered("g", 9000)...)})
		if t.Logf("%s: %d steps", name, c.dearest); c.dearest+otherPatterns > 1_000_000-policySteps {
			t.Errorf("%s leaves the exemptions less than their %d steps", name, policySteps)
		}
	}
	sources := func(value string) change {
		return func(pod *corev1.Pod) {
			for _, key := range []string{"hash", "seen", "source"} {
				pod.Annotations["kubernetes.io/config."+key] = value
			}
			pod.Labels["job-name"], pod.Labels["controller-uid"] = value, value
		}
	}
	metadata := []struct {
		name          string
		given, change change
	}{
		{"no labels", nil, nil},
		{"labels", all(withLabels(long, 5100), sources("a")), all(relabel(long, 990), sources("b"))},
		{"all labels", all(withLabels(long, 5100), sources("a")), all(relabel(long, 5100), sources("b"))},
		{"annotations", all(withAnnotations("a", 4100, long), withLabels("l", 990), sources("a")), all(withAnnotations("a", 4100, long+"b"), relabel("l", 990), sources("b"))},
	}
	tolerations := all(tolerate(long, 105, exists, ""), tolerate("r", 5, "Gt", ""), tolerate("n", 890, exists, "NoSchedule"))
	for _, m := range metadata {
		dearest("a pod with "+m.name, main,
			all(m.given, containers(4096, "web:1"), owners(50, "a"), tolerations),
			all(m.change, owners(50, "b"), finalizers(50), reverseTolerations, func(pod *corev1.Pod) {
				pod.Spec.ActiveDeadlineSeconds = new(int64(1))
				for i := range 83 {
					pod.Spec.Containers[i].Image = strings.Repeat("i", 109)
				}
			}))
	}
	for _, m := range metadata[:2] {
		dearest("reordered statuses with "+m.name, status, all(m.given, statuses(numbered("c", map[bool]int{true: 118, false: 79}[m.given == nil]), 8)), all(m.change, reverseStatuses, conditions(100), finalizers(50)))
	}
	dearest("statuses of two names", status, statuses(append(slices.Repeat([]string{"a"}, 117), "b"), 8), reverseStatuses)
	dearest("named statuses", status, statuses(numbered("c", 5000), 1), becomeReady)
	dearest("too many filled statuses", status, nil, func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = slices.Repeat([]corev1.ContainerStatus{{AllocatedResources: pod.Status.ContainerStatuses[0].AllocatedResources}}, 51_990)
	})
	dearest("padded and reordered statuses", status, all(statuses(numbered("c", 66), 8), emptyStatuses(25_900)), func(pod *corev1.Pod) { slices.Reverse(pod.Status.ContainerStatuses[:66]) })
	dearest("a resize", validation.Resize, containers(4096, "web:1"), shrink(500))
	dearest("a resize of volumes", validation.Resize, all(containers(4096, "web:1"), volumes(4096, "2Mi")), all(shrink(500), volumes(4096, "1Mi")))
	dearest("a resize of all", validation.Resize, containers(4096, "web:1"), shrink(4096))
	dearest("debug containers", validation.EphemeralContainers, debuggers(4095), debuggers(4096))
	dearest("new debug containers", validation.EphemeralContainers, nil, debuggers(4096))
	dearest("images as long as a request", main, setImage(strings.Repeat("a", 1_500_000)), setImage(strings.Repeat("a", 3_000_000)))
}

func (c *cluster) limit(name string) uint64 {
	input, err := templateInput(c.policy, Options{})
	must(c.t, err)
	return uint64(input["catalog"].(map[string]any)["limits"].(map[string]any)[name].(float64))
}

// Each policy is about the dearest of its kind that compiles, and the caller is the dearest for it.
func TestNoPolicyTakesMoreThanItsShareOfTheBudget(t *testing.T) {
	t.Parallel()
	name := strings.Repeat("a", 300)
	for _, test := range []struct {
		exemption string
		count     int
		caller    authenticationv1.UserInfo
	}{
		{"subjects: {groups: ['g%d-*']}", 125, user("ci", numbered(strings.Repeat("g", 9), 990)...)},
		{"subjects: {groups: ['g*-%d']}", 31, user("ci", numbered(strings.Repeat("g", 9), 990)...)},
		{"subjects: {groups: [g%d, h%[1]d, i%[1]d, j%[1]d]}", 156, user("ci", numbered("x", 250)...)},
		{"subjects: {users: ['*%d" + name + "'], serviceAccounts: ['*/%[1]d" + name + "']}", 36, user("system:serviceaccount:shop:" + name + "1234567890123")},
		{"subjects: {users: [ci]}, match: [x%d]", 295, user("ci")},
	} {
		body := "profiles: {all: " + guardtest.Profile("deny") + "}\nexemptions:\n"
		for i := range test.count {
			body += "- {reason: test, " + fmt.Sprintf(test.exemption, i) + "}\n"
		}
		c, old := install(t, body), guardtest.Pod()
		c.policies = nil // Native mode has a budget for the caller's exemptions alone.
		c.send(request{"all", main, old, edited(old, setImage("web:2"), owners(1, "a"), tolerate("t", 1, exists, ""), func(pod *corev1.Pod) {
			pod.Labels, pod.Annotations["kubernetes.io/config.hash"], pod.Spec.ActiveDeadlineSeconds = nil, "a", new(int64(1))
		}), test.caller})
		if t.Logf("%.40s: %d steps", test.exemption, c.dearest); c.dearest > c.limit("policySteps") {
			t.Errorf("%s takes more than its share", test.exemption)
		}
	}
}

func TestCostGrowsNoFasterThanAList(t *testing.T) {
	t.Parallel()
	c := install(t, onlyProfile(guardtest.Profile("deny")))
	for name, of := range map[string]func(size int) (validation.Subresource, change, change){
		"containers": func(n int) (validation.Subresource, change, change) {
			return main, containers(n, "a"), setImage("b")
		},
		"labels":      func(n int) (validation.Subresource, change, change) { return main, withLabels("l", n), relabel("l", 1) },
		"annotations": func(n int) (validation.Subresource, change, change) { return main, nil, withAnnotations("a", n, "") },
		"statuses":    func(n int) (validation.Subresource, change, change) { return status, nil, emptyStatuses(n) },
		"debuggers": func(n int) (validation.Subresource, change, change) {
			return validation.EphemeralContainers, debuggers(n - 1), debuggers(n)
		},
	} {
		steps := func(size int) uint64 {
			subresource, given, change := of(size)
			c.dearest = 0
			c.send(request{"only", subresource, edited(guardtest.Pod(), given), edited(guardtest.Pod(), given, change), user("developer")})
			return c.dearest
		}
		if few, many := steps(500), steps(2000); many < 2*few || many > 4*few {
			t.Errorf("%s: %d steps for 500, and %d for 2,000", name, few, many)
		}
	}
}

func TestTheLargestPodThatAGrantCountsForLeavesRoomForTheCheck(t *testing.T) {
	t.Parallel()
	c := install(t, onlyProfile(guardtest.Profile("deny"))+"exemptions: [{reason: test, subjects: {granted: true}}]")
	c.granted = true
	given := all(withLabels("pinned.example.com/", 299), containers(50, "web:1"), owners(50, "a"), tolerate(strings.Repeat("t", 98), 45, exists, ""), statuses(numbered("c", 50), 8))
	old := edited(guardtest.Pod(), given)
	change := all(withLabels("pinned.example.com/a", 299), containers(50, "web:2"), owners(50, "b"), reverseTolerations)
	// Each number is the steps that the patterns of that endpoint's guards may take besides.
	for patterns, r := range map[uint64]request{
		276_000: {"only", main, old, edited(old, change), user("ci")},
		214_000: {"only", status, old, edited(old, withLabels("pinned.example.com/a", 299), reverseStatuses), user("ci")},
	} {
		c.dearest = 0
		if !c.agree(string(r.subresource), r).Allowed() || c.dearest+patterns+c.limit("policySteps") > 1_000_000 {
			t.Errorf("pods/%s: refused, or it takes %d steps", r.subresource, c.dearest)
		}
	}
}
