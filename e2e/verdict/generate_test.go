package verdict

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// A generator draws from so few values that policies, callers and updates often meet. Some of
// the values would break out of a careless string, pattern or template.
type generator struct{ *rand.Rand }

const (
	oddName  = `o'b"r\ien || true (é) {{x}} <no value>`
	oddImage = "a'\"\\.+*\n\u202e// FROZEN_ANNOTATIONS:1"
)

func pick[T any](g generator, values ...T) T { return values[g.IntN(len(values))] }

// some returns from one to most of the values.
func some[T any](g generator, most int, values ...T) (picked []T) {
	for _, i := range g.Perm(len(values))[:1+g.IntN(min(most, len(values)))] {
		picked = append(picked, values[i])
	}
	return picked
}

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// namespaces gives each one's label.
func namespaces() map[string]string {
	return map[string]string{
		"shop": "protect", "shop-eu": "strict", "db": "one", "tools": "two", "advised": "advise",
		"plain": "", "misspelt": "protec", "infra": "strict", "free": "off", "mirror": "upstream",
	}
}

func (g generator) policy(presets []string) string {
	var body strings.Builder
	fmt.Fprintf(&body, "defaultProfile: %q\n", pick(g, "advise", "protect", "one", "two", "off"))
	if g.oneIn(2) {
		body.WriteString("excludedNamespaces: [infra]\n")
	}
	fmt.Fprintf(&body, "presets: [%s, {name: strimzi, namespace: tools}]\nprofiles:\n%s", strings.Join(some(g, len(presets), presets...), ", "), probeProfile)
	for _, profile := range [][2]string{{"protect", ""}, {"one", pick(g, "protect", "strict")}, {"two", pick(g, "", "one", "upstream")}} {
		actions := map[string]string{}
		for _, guard := range some(g, 6, policy.Guards()...) {
			actions[guard] = pick(g, "deny", "deny", "warn", "audit", "off")
		}
		frozen := map[string][]string{}
		for _, kind := range some(g, 2, "labels", "annotations") {
			frozen[kind] = some(g, 3, "app", "role", "example.com/*", "*a*", "pod-template-hash", "FROZEN_ANNOTATIONS")[g.IntN(2):]
		}
		fmt.Fprintf(&body, "  %s: {guards: %s, frozen: %s, unscheduled: %s", profile[0], flow(actions), flow(frozen), pick(g, "allow", "check"))
		if profile[1] != "" {
			body.WriteString(", extends: " + profile[1])
		}
		body.WriteString("}\n")
	}
	body.WriteString("exemptions:\n")
	for i := range 4 + g.IntN(20) {
		fmt.Fprintf(&body, "- {reason: %s, %s}\n", flow(fmt.Sprint(oddName, i)), g.exemption())
	}
	return body.String()
}

func (g generator) exemption() string {
	subjects := some(g, 2,
		"users: "+flow(some(g, 2, "developer", "ci-*", "*-bot", strings.ReplaceAll(oddName, `\`, `\\`), `ci\-*\`, "d.veloper", "system:node:*")),
		"groups: "+flow(some(g, 2, "ops", "team-*", `team-\*`)),
		"serviceAccounts: "+flow(some(g, 2, "shop/web", "tools/*", "*/web", "*/*", "t*s/ag*")),
		"self: true", "ownNode: true")
	if g.oneIn(6) {
		subjects = append(subjects, "ownNamespace: true")
	}
	parts := []string{"subjects: {" + strings.Join(subjects, ", ") + "}"}
	if g.oneIn(3) {
		parts = append(parts, "namespaces: "+flow(some(g, 2, "shop", "shop*", "*s", "db")))
	}
	if !g.oneIn(6) {
		parts = append(parts, "guards: "+flow(some(g, 4, policy.Guards()...)))
	}
	if !g.oneIn(3) {
		parts = append(parts, "match: "+flow(some(g, 4,
			"", "role", "app", "example.com/*", "*:2", "*:1", strings.NewReplacer(`\`, `\\`, "*", `\*`).Replace(oddImage), "a'*",
			"Secret", "Replica*", "pod*", "host*", "resources", "cpu", "memory", "repair", "node.kubernetes.io/*", "kubernetes.io/config.s*")))
	}
	return strings.Join(parts, ", ")
}

func (g generator) caller() caller {
	const account = "system:serviceaccount:"
	who := caller{name: pick(g,
		"developer", "developer", "nobody", "nobody", "ci-deploy", `ci-a\`, "merge-bot", oddName, "shop/web", "system:node:node-1", "system:node:node-2",
		account+"shop:web", account+"shop:vc-team", account+"tools:agent", account+"db:web", account+"tools:a:b", account+"tools/a:web",
		account+"tools:strimzi-cluster-operator", account+"kruise-system:kruise-manager", account+"tekton-pipelines:tekton-pipelines-controller",
		account+"kube-system:add-on", account+"kube-system:job-controller", "system:kube-scheduler")}
	if strings.HasPrefix(who.name, "system:node:") && !g.oneIn(4) {
		who.groups = []string{"system:nodes"}
	} else if g.oneIn(4) {
		who.groups = some(g, 2, "ops", "team-a", "team-*", "others", "stillpod:break-glass")
	}
	if strings.HasPrefix(who.name, account) && g.oneIn(2) {
		who.self, who.node = g.oneIn(2), pick(g, "node-1", "node-2")
	}
	return who
}

// pod returns one with every list that a guard has to match up between two pods.
func (g generator) pod() *corev1.Pod {
	pod := edited(webPod(), g.addToleration, g.addToleration, g.addOwner, g.editLabels, g.editAnnotations, g.addStatus, g.addStatus, g.addDebugger)
	pod.Spec.NodeName = pick(g, "node-1", "node-1", "node-1", "")
	pod.Spec.InitContainers = []corev1.Container{{Name: "logs", Image: "logs:1", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}}
	pod.Spec.Containers[0].Resources = corev1.ResourceRequirements{Requests: g.amounts(), Limits: corev1.ResourceList{"cpu": resource.MustParse("2"), "memory": resource.MustParse("2Gi")}}
	return pod
}

func (g generator) update(old *corev1.Pod) (validation.Subresource, *corev1.Pod) {
	type change = func(*corev1.Pod)
	changes := map[validation.Subresource][]change{
		validation.Main: {
			g.editLabels, g.editAnnotations, g.addToleration, g.editTolerations, g.editTolerations, g.addOwner, g.editOwners,
			func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = pick(g, "web:2", oddImage) },
			func(pod *corev1.Pod) { pod.Spec.InitContainers[0].Image = pick(g, "logs:2", "web:1") },
			func(pod *corev1.Pod) { pod.Spec.ActiveDeadlineSeconds = new(int64(60)) },
			func(pod *corev1.Pod) { pod.Finalizers = nil },
		},
		validation.Status: {
			g.editLabels, g.editAnnotations, g.addStatus, g.editStatuses, g.editStatuses,
			func(pod *corev1.Pod) { pod.Status.PodIP = pick(g, "", "10.0.0.9") },
			func(pod *corev1.Pod) { pod.Status.HostIP = "10.0.0.1" },
		},
		validation.Resize: {
			func(pod *corev1.Pod) { pod.Spec.Containers[0].Resources.Requests = g.amounts() },
			func(pod *corev1.Pod) {
				pod.Spec.Containers[0].Resources.Limits[pick[corev1.ResourceName](g, "cpu", "memory")] = resource.MustParse(pick(g, "3Gi", "2147483648"))
			},
			func(pod *corev1.Pod) { pod.Spec.InitContainers[0].Resources.Requests = g.amounts() },
		},
		validation.EphemeralContainers: {g.addDebugger, g.addDebugger, func(pod *corev1.Pod) { slices.Reverse(pod.Spec.EphemeralContainers) }},
	}
	subresource := pick(g, validation.Main, validation.Main, validation.Main, validation.Status, validation.Status, validation.Resize, validation.EphemeralContainers)
	return subresource, edited(old, some(g, 3, changes[subresource]...)...)
}

func (g generator) editMap(entries *map[string]string, keys ...string) {
	if *entries == nil {
		*entries = map[string]string{}
	}
	for _, key := range some(g, 2, keys...) {
		if (*entries)[key] = pick(g, "", "a", "b"); g.oneIn(3) {
			delete(*entries, key)
		}
	}
}

func (g generator) editLabels(pod *corev1.Pod) {
	g.editMap(&pod.Labels, "app", "role", "tier", "example.com/zone", "pod-template-hash", "job-name")
}

func (g generator) editAnnotations(pod *corev1.Pod) {
	g.editMap(&pod.Annotations, "note", "app", "example.com/gpu", "kubernetes.io/config.seen", "kubernetes.io/config.hash")
}

func (g generator) delay() *int64 {
	return pick(g, nil, new(int64(-1)), new(int64(0)), new(int64(10)), new(int64(300)), new(int64(3601)))
}

func (g generator) addToleration(pod *corev1.Pod) {
	toleration := corev1.Toleration{Key: pick(g, "", "repair", "repair", corev1.TaintNodeUnreachable), Operator: corev1.TolerationOpExists}
	if toleration.Key != "" && g.oneIn(2) {
		toleration.Operator, toleration.Value = pick[corev1.TolerationOperator](g, "", "Equal"), pick(g, "", "7")
	}
	if toleration.Effect = pick[corev1.TaintEffect](g, "", "NoSchedule", "NoExecute", "NoExecute", "NoExecute"); toleration.Effect == "NoExecute" {
		toleration.TolerationSeconds = g.delay()
	}
	pod.Spec.Tolerations = slices.Insert(pod.Spec.Tolerations, g.IntN(len(pod.Spec.Tolerations)+1), toleration)
}

func (g generator) editTolerations(pod *corev1.Pod) {
	list := pod.Spec.Tolerations
	if at := g.IntN(len(list)); list[at].Effect == "NoExecute" && g.oneIn(2) {
		list[at].TolerationSeconds = g.delay()
	} else {
		slices.Reverse(list)
	}
}

func (g generator) addOwner(pod *corev1.Pod) {
	pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{
		APIVersion: "v1", Kind: pick(g, "Secret", "ReplicaSet", "StrimziPodSet"), Name: pick(g, "a", "b"), UID: pick[types.UID](g, "1", "2"),
	})
}

func (g generator) editOwners(pod *corev1.Pod) {
	if slices.Reverse(pod.OwnerReferences); g.oneIn(2) {
		pod.OwnerReferences = pod.OwnerReferences[1:]
	} else if g.oneIn(2) {
		pod.OwnerReferences[0].BlockOwnerDeletion = new(false)
	}
}

func (g generator) amounts() corev1.ResourceList {
	return corev1.ResourceList{"cpu": resource.MustParse(pick(g, "1", "1", "2", "1500m")), "memory": resource.MustParse(pick(g, "1Gi", "1073741824", "2Gi"))}
}

func (g generator) addStatus(pod *corev1.Pod) {
	status := corev1.ContainerStatus{Name: pick(g, "app", "proxy", "")}
	if g.oneIn(2) {
		status.AllocatedResources = g.amounts()
	}
	if g.oneIn(2) {
		status.Resources = pick(g, &corev1.ResourceRequirements{}, &corev1.ResourceRequirements{Limits: g.amounts()})
	}
	list := pick(g, &pod.Status.ContainerStatuses, &pod.Status.ContainerStatuses, &pod.Status.InitContainerStatuses)
	*list = slices.Insert(*list, g.IntN(len(*list)+1), status)
}

func (g generator) editStatuses(pod *corev1.Pod) {
	list := pod.Status.ContainerStatuses
	switch at := g.IntN(len(list)); {
	case g.oneIn(3):
		slices.Reverse(list)
	case g.oneIn(3) && len(list) > 1:
		pod.Status.ContainerStatuses = slices.Delete(list, at, at+1)
	case list[at].AllocatedResources != nil:
		list[at].AllocatedResources = g.amounts()
	default:
		list[at].Ready = true
	}
}

func (g generator) addDebugger(pod *corev1.Pod) {
	common := corev1.EphemeralContainerCommon{Name: fmt.Sprint("debug-", len(pod.Spec.EphemeralContainers)), Image: pick(g, "tools:1", "tools:2", oddImage)}
	pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers, corev1.EphemeralContainer{EphemeralContainerCommon: common})
}
