package verdict

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// want holds every set-up to the Go, which a cost error would fail, and the Go to the guards given.
func (s stored) want(t *testing.T, what string, pod *corev1.Pod, who caller, denied, warned string) {
	t.Helper()
	const profile = "protect"
	decision, accepted := s.agree(t, profile, validation.Main, pod, who)
	judge, _ := s.policy.Profile(profile)
	guards := func(action policy.Action) string { return strings.Join(judge.Tag(decision, action).Guards, " ") }
	if !accepted || guards(policy.Deny) != denied || guards(policy.Warn) != warned {
		t.Errorf("%s: Kubernetes accepts it: %t; Go finds %v", what, accepted, decision.Counts)
	}
}

func TestNoInputReachesTheBudget(t *testing.T) {
	s := newStage(t, "")
	s.namespace(t, "shop", "protect")
	in := s.install(t, policygen.Dear()+"profiles:\n  protect: {guards: {labels: warn}}\n"+probeProfile)
	developer := caller{name: "developer"}

	pod, crowded := in.store(t, "shop", webPod()), caller{name: "developer", groups: policygen.Groups(199)}
	pod.want(t, "a caller in 199 other groups", edited(webPod(), swapImage), crowded, "image", "")
	crowded.groups = append(crowded.groups, policygen.ExemptGroup)
	pod.want(t, "an exempt caller in 200 groups", edited(webPod(), swapImage), crowded, "", "")

	pod.want(t, "300 tolerations beside a label", edited(webPod(), policygen.Tolerate(300), promote), developer, "", "tolerations labels")
	pod.want(t, "300 tolerations beside an image", edited(webPod(), policygen.Tolerate(300), swapImage), developer, "image", "tolerations")

	twenty := edited(webPod(), policygen.Pin(20, 600))
	pod = in.store(t, "shop", twenty)
	pod.want(t, "20 of 600 digests", edited(twenty, policygen.Pin(20, 580)), caller{name: "release"}, "", "")
	pod.want(t, "19 of 600 digests, and another", edited(twenty, policygen.Pin(20, 581)), caller{name: "release"}, "image", "")

	owned := edited(webPod(), policygen.Own(1000))
	pod = in.store(t, "shop", owned)
	pod.want(t, "1,000 owners", edited(owned, policygen.Own(1001)), developer, "owners", "")
	pod.want(t, "1,000 owners, for break-glass", edited(owned, policygen.Own(1001)), breakGlass(), "", "")

	// The server does not decode a pod this large, so only the verdicts are the same.
	owned = edited(webPod(), policygen.Own(3000))
	pod = in.store(t, "shop", owned)
	pod.expect(t, false, "3,000 owners", validation.Main, edited(owned, policygen.Own(3001)), developer)
	pod.expect(t, true, "3,000 owners, for break-glass", validation.Main, edited(owned, policygen.Own(3001)), breakGlass())
	pod.expect(t, true, "a label beside 3,000 owners", validation.Main, edited(owned, promote), developer)
}

// In JSON the server gets the same replacement character for both bytes.
func TestAChangeThatTheServerCannotSeeIsRefused(t *testing.T) {
	s := newStage(t, "")
	s.namespace(t, "shop", "protect")
	in := s.install(t, "profiles:\n"+probeProfile)
	withImage := func(image string) *corev1.Pod {
		return edited(webPod(), func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = image })
	}
	pod := in.store(t, "shop", withImage("web:\xfe"))
	pod.expect(t, false, "one odd byte for another", validation.Main, withImage("web:\xff"), caller{name: "developer"})
	page, err := in.server.Metrics()
	harness.Must(t, err)
	if got := harness.Sum(page, "stillpod_disagreements_total{"); got != 1 {
		t.Errorf("%v disagreements are counted", got)
	}
}
