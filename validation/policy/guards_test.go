package policy_test

import (
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
	"github.com/stillpod/stillpod/validation/policy"
)

const header = "apiVersion: stillpod.dev/v1\nkind: Policy\n"

// profile returns one from a policy file with this body.
func profile(t *testing.T, name, body string) *policy.Profile {
	t.Helper()
	parsed, err := policy.Parse([]byte(header + body))
	if err != nil {
		t.Fatal(err)
	}
	found, err := parsed.Profile(name)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func update(subresource validation.Subresource, given, change podtest.Change) validation.Update {
	old, new := podtest.Pair(given, change)
	return validation.NewUpdate(subresource, old, new)
}

func user(name string, groups ...string) authenticationv1.UserInfo {
	return authenticationv1.UserInfo{Username: name, Groups: groups}
}

func swapImage(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "web:2" }

func label(key, value string) podtest.Change {
	return func(pod *corev1.Pod) { pod.Labels[key] = value }
}

func tolerate(key string, effect corev1.TaintEffect, seconds *int64) podtest.Change {
	return func(pod *corev1.Pod) {
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect, TolerationSeconds: seconds})
	}
}

func limits(cpu, memory string) podtest.Change {
	return func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Limits = podtest.Resources(cpu, memory) }
}

func ownedBy(kind string) podtest.Change {
	return func(pod *corev1.Pod) {
		pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: kind, Name: "other", UID: "other-uid"})
	}
}

func TestGuards(t *testing.T) {
	const main, status, resize = validation.Main, validation.Status, validation.Resize
	delay := func(seconds *int64) podtest.Change {
		return func(p *corev1.Pod) { p.Spec.Tolerations[0].TolerationSeconds = seconds }
	}
	strict := profile(t, "strict", "")
	for name, test := range map[string]struct {
		subresource validation.Subresource
		change      podtest.Change
		want        string // guard, field and match
	}{
		"image":                  {main, swapImage, "image spec.containers[0].image web:2"},
		"init image":             {main, func(p *corev1.Pod) { p.Spec.InitContainers[1].Image = "logs:2" }, "image spec.initContainers[1].image logs:2"},
		"image, discarded":       {status, swapImage, ""},
		"owner added":            {main, ownedBy("Secret"), "owners metadata.ownerReferences Secret"},
		"owner removed":          {main, func(p *corev1.Pod) { p.OwnerReferences = nil }, "owners metadata.ownerReferences ReplicaSet"},
		"owner edited":           {main, func(p *corev1.Pod) { p.OwnerReferences[0].Controller = nil }, "owners metadata.ownerReferences ReplicaSet"},
		"identity label":         {main, func(p *corev1.Pod) { delete(p.Labels, "pod-template-hash") }, "identity-labels metadata.labels[pod-template-hash] pod-template-hash"},
		"label":                  {main, label("tier", ""), "labels metadata.labels[tier] tier"},
		"label through status":   {status, label("app", "db"), "labels metadata.labels[app] app"},
		"label, discarded":       {resize, label("app", "db"), ""},
		"annotation":             {main, func(p *corev1.Pod) { p.Annotations["note"] = "other" }, ""},
		"source annotation":      {status, func(p *corev1.Pod) { p.Annotations["kubernetes.io/config.hash"] = podtest.Secret }, "source-annotations metadata.annotations[kubernetes.io/config.hash] kubernetes.io/config.hash"},
		"pod IP":                 {status, func(p *corev1.Pod) { p.Status.PodIP = "10.0.0.9" }, "node-status status.podIP podIP"},
		"allocation":             {status, func(p *corev1.Pod) { p.Status.ContainerStatuses[1].AllocatedResources = podtest.Resources("1", "1") }, "node-status status.containerStatuses[1].allocatedResources allocatedResources"},
		"condition":              {status, func(p *corev1.Pod) { p.Status.Conditions = []corev1.PodCondition{{Type: "registered"}} }, ""},
		"every taint":            {main, tolerate("", "", nil), "tolerations spec.tolerations[1] "},
		"NoSchedule":             {main, tolerate("gpu", corev1.TaintEffectNoSchedule, nil), ""},
		"a default, finite":      {main, tolerate(corev1.TaintNodeUnreachable, corev1.TaintEffectNoExecute, new(int64(300))), ""},
		"a default, forever":     {main, tolerate(corev1.TaintNodeUnreachable, corev1.TaintEffectNoExecute, nil), "tolerations spec.tolerations[1] node.kubernetes.io/unreachable"},
		"a default, repeated":    {main, tolerate(corev1.TaintNodeNotReady, corev1.TaintEffectNoExecute, new(int64(900))), ""},
		"shorter delay":          {main, delay(new(int64(10))), ""},
		"longer delay":           {main, delay(new(int64(301))), "tolerations spec.tolerations[0] node.kubernetes.io/not-ready"},
		"deadline":               {main, func(p *corev1.Pod) { p.Spec.ActiveDeadlineSeconds = new(int64(1)) }, "deadline spec.activeDeadlineSeconds "},
		"debug":                  {validation.EphemeralContainers, podtest.Debug, "debug spec.ephemeralContainers[0] tools:1"},
		"one grows, one shrinks": {resize, limits("500m", "3Gi"), "resize spec.containers[0].resources.limits[memory] memory"},
		"a first limit":          {resize, func(p *corev1.Pod) { p.Spec.Containers[1].Resources.Limits = podtest.Resources("1", "1Gi") }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for finding := range strict.GuardFindings(update(test.subresource, nil, test.change), user("developer")) {
				got = append(got, finding.Guard+" "+finding.Field+" "+finding.Match)
				if finding.Remedy == "" || strings.Contains(finding.Reason, podtest.Secret) {
					t.Errorf("badly worded: %+v", finding)
				}
			}
			if strings.Join(got, ", ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// What Kubernetes refuses is left to the rules, so no example can show it.
func TestARefusedChangeFiresNoGuard(t *testing.T) {
	deadline := func(seconds *int64) podtest.Change {
		return func(p *corev1.Pod) { p.Spec.ActiveDeadlineSeconds = seconds }
	}
	for name, u := range map[string]validation.Update{
		"a deadline raised":  update(validation.Main, deadline(new(int64(5))), deadline(new(int64(6)))),
		"a deadline removed": update(validation.Main, deadline(new(int64(5))), deadline(nil)),
		"a limit removed":    update(validation.Resize, nil, func(p *corev1.Pod) { p.Spec.Containers[0].Resources.Limits = nil }),
	} {
		for finding := range profile(t, "strict", "").GuardFindings(u, user("developer")) {
			t.Errorf("%s: %v", name, finding)
		}
	}
}

func TestFrozenKeys(t *testing.T) {
	const body = `profiles:
  protect: {frozen: {labels: [app], annotations: [no*]}}
  child: {extends: protect, frozen: {annotations: []}}
  thawed: {extends: protect, guards: {frozen: off}}
`
	u := update(validation.Main, nil, func(p *corev1.Pod) { delete(p.Labels, "app"); p.Annotations["note"] += "!" })
	for name, want := range map[string]string{
		"protect": "deny frozen metadata.labels[app], deny frozen metadata.annotations[note]",
		"child":   "deny frozen metadata.labels[app]",
		"thawed":  "deny labels metadata.labels[app]",
		"strict":  "deny labels metadata.labels[app]",
	} {
		var got []string
		for finding := range profile(t, name, body).GuardFindings(u, user("developer")) {
			got = append(got, string(finding.Action)+" "+finding.Guard+" "+finding.Field)
			if strings.Contains(finding.Reason, podtest.Secret) {
				t.Errorf("an annotation's value is in %q", finding.Reason)
			}
			if finding.Guard == "labels" && (!strings.Contains(finding.Reason, "out of its ReplicaSet") || !strings.Contains(finding.Remedy, "exemption")) {
				t.Errorf("the danger or its cure is missing from %+v", finding)
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFindingsStopWhenTheCallerDoes(t *testing.T) {
	calls := 0
	profile(t, "strict", "").GuardFindings(update(validation.Main, nil, func(p *corev1.Pod) {
		p.Spec.Containers[0].Image, p.Spec.Containers[1].Image, p.Labels["tier"] = "a", "b", "c"
	}), user("developer"))(func(policy.Finding) bool { calls++; return false })
	if calls != 1 {
		t.Errorf("got %d findings", calls)
	}
}
