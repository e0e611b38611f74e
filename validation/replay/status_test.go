package replay

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/podtest"
)

func TestStatusWritesWithoutThePod(t *testing.T) {
	const (
		ip       = `{"metadata":{"uid":"web-uid"},"status":{"podIP":"10.244.0.9","podIPs":[{"ip":"10.244.0.9"}]}}`
		forgedIP = `{"status":{"podIP":"10.6.6.6"}}`
		ready    = `{"status":{"conditions":[{"type":"example.com/ready","status":"True"}]}}`
		label    = `{"metadata":{"labels":{"app":"webx"}}}`
		image    = `{"spec":{"containers":[{"name":"app","image":"web:10"}]}}`
	)
	assigned, forged := setIP("10.244.0.9"), setIP("10.6.6.6")
	started := func() *story { return newStory(nil).kubelet(ip, assigned) }
	startedUnread := func() *story { return newStory(nil).kubelet("", assigned) }
	smuggledUnread := func() *story { return newStory(nil).status("aci", "", relabel).without("Metadata", "") }
	pending := func() *story {
		return newStory(func(p *corev1.Pod) { p.Spec.NodeName = "" }).
			event("create", "binding", "scheduler", 201, `"requestObject":{"metadata":{"name":"web"},"target":{"name":"node-1"}}`).
			unseen(func(p *corev1.Pod) { p.Spec.NodeName, p.Labels[corev1.LabelTopologyZone] = "node-1", "a" })
	}
	dualStack := newStory(assigned).kubelet(
		`{"status":{"$setElementOrder/podIPs":[{"ip":"10.244.0.9"},{"ip":"fd00::9"}],"podIPs":[{"ip":"fd00::9"}]}}`,
		func(p *corev1.Pod) { p.Status.PodIPs = append(p.Status.PodIPs, corev1.PodIP{IP: "fd00::9"}) })
	resized := newStory(func(p *corev1.Pod) { p.Status.AllocatedResources = podtest.Resources("1", "1Gi") }).kubelet(
		`{"status":{"allocatedResources":{"cpu":null},"containerStatuses":[{"name":"app","allocatedResources":{"cpu":"2","memory":"1Gi"}}]}}`,
		func(p *corev1.Pod) {
			delete(p.Status.AllocatedResources, corev1.ResourceCPU)
			p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", AllocatedResources: podtest.Resources("2", "1Gi")}}
		})
	bothIPs := func(user string) string { return "1 node-status " + user + ", 1 node-status " + user }
	one := Coverage{Updates: 1, Judged: 1, NodeStatus: 1}

	for name, test := range map[string]struct {
		log      *story
		groups   string
		coverage Coverage
	}{
		"then a swap":               {started().patch("dev", swapImage), "1 image dev", one},
		"then a swap by PUT":        {started().patch("dev", swapImage).put(), "1 image dev", one},
		"after a binding":           {pending().kubelet(ip, assigned).patch("dev", swapImage), "1 image dev", one},
		"then a condition":          {started().status("gate", ready, nil), "", one},
		"then a condition by PUT":   {started().status("gate", "", nil).put(), "", one},
		"a second IP":               {dualStack.status("gate", "", nil).put(), "", one},
		"new resources":             {resized.status("gate", "", nil).put(), "", one},
		"then a forged IP":          {started().status("thief", forgedIP, forged), bothIPs("thief"), one},
		"then a forged IP by PUT":   {started().status("thief", "", forged).put(), bothIPs("thief"), one},
		"then the old IP again":     {started().status("thief", `{"status":{"podIP":"10.244.0.5"}}`, setIP("10.244.0.5")), bothIPs("thief"), one},
		"then a label":              {started().status("thief", label, relabel), "1 labels thief", one},
		"with a label":              {newStory(nil).kubelet(label, relabel).patch("next", nil), "", one},
		"unread, then a swap":       {startedUnread().patch("dev", swapImage), "1 image dev", one},
		"unread, then a condition":  {startedUnread().status("gate", ready, nil), "", one},
		"unread, then a forged IP":  {startedUnread().status("thief", `[{"op":"replace","path":"/status/podIP","value":"10.6.6.6"}]`, forged), bothIPs("thief"), one},
		"unread, then a label":      {startedUnread().status("thief", "", relabel).put(), "1 labels thief", one},
		"unread, then a status PUT": {startedUnread().status("gate", "", nil).put().patch("next", nil), "", Coverage{Updates: 2, Judged: 1, Gaps: 1, NodeStatus: 1}},
		"of another pod":            {newStory(nil).patch("dev", nil).kubelet(`{"metadata":{"uid":"other"}}`, nil).patch("next", swapImage), "", Coverage{Updates: 2, Judged: 1, NoHistory: 1, NodeStatus: 1}},
		"stamped late":              {newStory(nil).unseen(assigned).status("gate", ready, nil).kubelet(ip, nil), "", one},

		"by another node": {started().kubelet(forgedIP, forged).with("node:node-1", "node:node-2"), bothIPs("system:node:node-2"), one},
		"by a provider":   {pending().status("aci", label, relabel).without("Request", "").patch("next", nil), "1 labels aci", Coverage{Updates: 2, Judged: 2}},
		"by a provider's PUT": {
			newStory(nil).status("aci", "", assigned).put().without("Request", "").status("gate", "", nil).put(), bothIPs("aci"), Coverage{Updates: 2, Judged: 2},
		},
		"an unread label, then a swap":   {smuggledUnread().patch("dev", swapImage).put(), "1 image dev", Coverage{Updates: 2, Judged: 1, LevelTooLow: 1}},
		"an unread label, then a patch":  {smuggledUnread().patch("next", nil).sent(`{"metadata":{"annotations":{"a":null}}}`), "", Coverage{Updates: 2, Judged: 1, LevelTooLow: 1}},
		"an unread label, then a label":  {smuggledUnread().patch("dev", relabel).sent(label), "1 labels dev", Coverage{Updates: 2, Judged: 1, LevelTooLow: 1}},
		"an unlogged label, then a swap": {newStory(nil).unseen(relabel).patch("dev", swapImage).sent(image), "1 image dev", Coverage{Updates: 1, Judged: 1}},
		"an unlogged label, then a patch": {
			newStory(nil).unseen(relabel).status("gate", ready, nil).patch("next", nil), "", Coverage{Updates: 2, Judged: 1, Gaps: 1},
		},
		"a label that a webhook added": {
			newStory(nil).status("gate", ready, relabel).with(`"user"`, `"annotations":{"patch.webhook.admission.k8s.io/round_0_index_0":"{}"},"user"`),
			"1 labels gate", Coverage{Updates: 1, Judged: 1},
		},
		"a label that an apply left out": {
			newStory(nil).patch("dev", func(p *corev1.Pod) { delete(p.Labels, "app") }).sent(`{"kind":"Pod","metadata":{"name":"web"}}`),
			"1 labels dev", Coverage{Updates: 1, Judged: 1},
		},
	} {
		report, err := Run(options(t, nil, test.log.String()))
		if err != nil || groups(report) != test.groups || report.Coverage != test.coverage {
			t.Errorf("%s: got %+v, %v", name, report, err)
		}
	}
}
