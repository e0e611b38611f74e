package validation_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
)

// The oracle in e2e proves the verdicts. These tables pin what it cannot see: ids, paths and remedies.
type ruleTest struct {
	given, change podtest.Change
	// want is "RULE FIELD", or empty if the update is legal. remedy is part of the remedy.
	want, remedy string
}

func runRuleTests(t *testing.T, subresource validation.Subresource, tests map[string]ruleTest) {
	manual, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			old, new := podtest.Pair(test.given, test.change)
			var got []string
			for v := range validation.NewUpdate(subresource, old, new).Violations() {
				got = append(got, v.Rule+" "+v.Field)
				if v.Reason == "" || v.Remedy == "" || !strings.Contains(v.Remedy, test.remedy) || strings.Contains(v.Reason, podtest.Secret) {
					t.Errorf("badly worded: %+v", v)
				}
				if !strings.Contains(string(manual), "| `"+v.Rule+"` |") {
					t.Errorf("the manual lacks rule %s", v.Rule)
				}
			}
			if strings.Join(got, ", ") != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func app(pod *corev1.Pod) *corev1.Container { return &pod.Spec.Containers[0] }

func all(changes ...podtest.Change) podtest.Change {
	return func(pod *corev1.Pod) {
		for _, change := range changes {
			change(pod)
		}
	}
}

func terminating(pod *corev1.Pod) { pod.DeletionTimestamp = new(metav1.NewTime(podtest.Started())) }

func mirror(pod *corev1.Pod) { pod.Annotations[corev1.MirrorPodAnnotationKey] = "hash" }

func deadline(seconds int64) podtest.Change {
	return func(pod *corev1.Pod) { pod.Spec.ActiveDeadlineSeconds = &seconds }
}

func limit(name corev1.ResourceName, value string) podtest.Change {
	return func(pod *corev1.Pod) { app(pod).Resources.Limits[name] = resource.MustParse(value) }
}

func TestMetadataRules(t *testing.T) {
	badLabel := func(p *corev1.Pod) { p.Labels["tier"] = "not valid!" }
	runRuleTests(t, validation.Main, map[string]ruleTest{
		"name":                 {change: func(p *corev1.Pod) { p.Name = "other" }, want: "metadata-immutable metadata.name"},
		"omitted uid":          {change: func(p *corev1.Pod) { p.UID, p.ResourceVersion = "", "" }},
		"bad label":            {change: badLabel, want: "metadata-value metadata.labels[tier]"},
		"bad label left alone": {given: badLabel, change: func(p *corev1.Pod) { p.Labels["app"] = "other" }},
		"late finalizer": {
			given: terminating, change: func(p *corev1.Pod) { p.Finalizers = append(p.Finalizers, "example.com/late") },
			want: "finalizer-added metadata.finalizers[1]",
		},
		"mirror annotation": {change: mirror, want: "annotation-immutable metadata.annotations[kubernetes.io/config.mirror]"},
		"deletion cost": {
			change: func(p *corev1.Pod) { p.Annotations[corev1.PodDeletionCost] = podtest.Secret },
			want:   "annotation-value metadata.annotations[controller.kubernetes.io/pod-deletion-cost]",
		},
		"deletion cost that was already bad": {
			given:  func(p *corev1.Pod) { p.Annotations[corev1.PodDeletionCost] = "high" },
			change: func(p *corev1.Pod) { p.Annotations[corev1.PodDeletionCost] = "higher" },
		},
		"annotations past 256 KiB": {
			change: func(p *corev1.Pod) { p.Annotations["note"] = strings.Repeat("x", 256<<10) },
			want:   "annotation-value metadata.annotations",
		},
	})
}

func TestSpecRules(t *testing.T) {
	gated := func(p *corev1.Pod) {
		p.Spec.NodeName, p.Spec.NodeSelector = "", map[string]string{"disk": "ssd"}
		p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "quota"}}
	}
	runRuleTests(t, validation.Main, map[string]ruleTest{
		"image":       {change: func(p *corev1.Pod) { app(p).Image = "web:2" }},
		"empty image": {change: func(p *corev1.Pod) { app(p).Image = "" }, want: "image-value spec.containers[0].image"},
		"env": {
			change: func(p *corev1.Pod) { app(p).Env[1].Value += "2" },
			want:   "spec-immutable spec.containers[0].env[1].value", remedy: "Deployment web",
		},
		"cpu":              {change: limit("cpu", "2"), want: "spec-immutable spec.containers[0].resources.limits[cpu]", remedy: "resize subresource"},
		"a gpu":            {change: limit("example.com/gpu", "1"), want: "spec-immutable spec.containers[0].resources.limits[example.com/gpu]", remedy: "Deployment web"},
		"debug container":  {change: podtest.Debug, want: "spec-immutable spec.ephemeralContainers", remedy: "kubectl debug"},
		"node":             {change: func(p *corev1.Pod) { p.Spec.NodeName = "node-2" }, want: "spec-immutable spec.nodeName", remedy: "bound once"},
		"reordered":        {change: func(p *corev1.Pod) { slices.Reverse(p.Spec.Containers) }, want: "spec-immutable spec.containers"},
		"discarded status": {change: func(p *corev1.Pod) { p.Status = corev1.PodStatus{QOSClass: "other"} }},
		"deadline lowered": {given: deadline(60), change: deadline(30)},
		"deadline raised":  {given: deadline(60), change: deadline(90), want: "deadline spec.activeDeadlineSeconds"},
		"negative grace period repaired": {
			given:  func(p *corev1.Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(-1)) },
			change: func(p *corev1.Pod) { *p.Spec.TerminationGracePeriodSeconds = 1 },
		},
		"toleration removed": {change: func(p *corev1.Pod) { p.Spec.Tolerations = nil }, want: "toleration-removed spec.tolerations"},
		"bad toleration": {
			change: func(p *corev1.Pod) {
				p.Spec.Tolerations = append(p.Spec.Tolerations, corev1.Toleration{Key: "a", Effect: "Never"})
			},
			want: "toleration-value spec.tolerations[1].effect",
		},
		"gate added": {
			given: gated, change: func(p *corev1.Pod) { p.Spec.SchedulingGates[0].Name = "other" },
			want: "scheduling-gate-added spec.schedulingGates[0].name",
		},
		"selector narrowed as the gate goes": {given: gated, change: func(p *corev1.Pod) { p.Spec.SchedulingGates, p.Spec.NodeSelector["zone"] = nil, "a" }},
		"selector loosened":                  {given: gated, change: func(p *corev1.Pod) { p.Spec.NodeSelector = nil }, want: "node-selector spec.nodeSelector[disk]"},
		"weightless preference": {
			given: gated,
			change: func(p *corev1.Pod) {
				p.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: make([]corev1.PreferredSchedulingTerm, 1)}}
			},
			want: "node-affinity spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight",
		},
	})
}

func TestStatusRules(t *testing.T) {
	revive := func(p *corev1.Pod) { p.Status.InitContainerStatuses[0].State = corev1.ContainerState{} }
	runRuleTests(t, validation.Status, map[string]ruleTest{
		"discarded spec": {change: func(p *corev1.Pod) { p.Spec = corev1.PodSpec{} }},
		"qos class":      {change: func(p *corev1.Pod) { p.Status.QOSClass = corev1.PodQOSGuaranteed }, want: "qos-class status.qosClass"},
		"bad address":    {change: func(p *corev1.Pod) { p.Status.PodIP = "nowhere" }, want: "status-value status.podIPs[0].ip"},
		"restart":        {change: revive},
		"revival": {
			given: func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyNever }, change: revive,
			want: "container-revived status.initContainerStatuses[0].state",
		},
	})
}

func TestResizeRules(t *testing.T) {
	scratch := func(medium corev1.StorageMedium, size *resource.Quantity) podtest.Change {
		return func(p *corev1.Pod) {
			p.Spec.Volumes = []corev1.Volume{{Name: "scratch", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: medium, SizeLimit: size}}}}
		}
	}
	size, memory := new(resource.MustParse("64Mi")), corev1.StorageMediumMemory
	runRuleTests(t, validation.Resize, map[string]ruleTest{
		"a volume in memory gains a limit": {given: scratch(memory, nil), change: scratch(memory, size)},
		"a volume in memory loses it":      {given: scratch(memory, size), change: scratch(memory, nil)},
		"a volume on disk loses it":        {given: scratch("", size), change: scratch("", nil), want: "resize-immutable spec.volumes[0].emptyDir.sizeLimit"},
		"a pids limit keeps the class": {
			given: func(p *corev1.Pod) {
				p.Spec.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{"pids": resource.MustParse("100")}}
			},
			change: func(p *corev1.Pod) {
				app(p).Resources = corev1.ResourceRequirements{Requests: podtest.Resources("0", "0"), Limits: podtest.Resources("0", "0")}
			},
			want: "qos-class spec",
		},
		"cpu":               {change: limit("cpu", "2")},
		"discarded image":   {change: func(p *corev1.Pod) { app(p).Image = "" }},
		"below the request": {change: limit("memory", "1Mi"), want: "resize-value spec.containers[0].resources.requests[memory]"},
		"storage":           {change: limit("ephemeral-storage", "1Gi"), want: "resize-immutable spec.containers[0].resources.limits[ephemeral-storage]"},
		"limit removed":     {change: func(p *corev1.Pod) { delete(app(p).Resources.Limits, "cpu") }, want: "resize-removed spec.containers[0].resources.limits[cpu]"},
		"static pod":        {given: mirror, change: limit("cpu", "2"), want: "resize-unsupported spec"},
		"windows":           {given: func(p *corev1.Pod) { p.Spec.OS = &corev1.PodOS{Name: corev1.Windows} }, change: limit("cpu", "2"), want: "resize-unsupported spec"},
		"old node":          {given: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].Resources = nil }, change: limit("cpu", "2"), want: "resize-unsupported spec"},
		"qos class": {
			change: func(p *corev1.Pod) {
				app(p).Resources = corev1.ResourceRequirements{Requests: podtest.Resources("0", "0"), Limits: podtest.Resources("0", "0")}
			},
			want: "qos-class spec",
		},
	})
}

func TestEphemeralContainerRules(t *testing.T) {
	debugWith := func(edit func(*corev1.EphemeralContainer)) podtest.Change {
		return func(p *corev1.Pod) {
			podtest.Debug(p)
			edit(&p.Spec.EphemeralContainers[0])
		}
	}
	runRuleTests(t, validation.EphemeralContainers, map[string]ruleTest{
		"added":      {change: podtest.Debug},
		"static pod": {given: mirror, change: podtest.Debug, want: "static-pod spec.ephemeralContainers"},
		"removed":    {given: podtest.Debug, change: func(p *corev1.Pod) { p.Spec.EphemeralContainers = nil }, want: "ephemeral-immutable spec.ephemeralContainers"},
		"name taken": {change: debugWith(func(c *corev1.EphemeralContainer) { c.Name = "app" }), want: "ephemeral-value spec.ephemeralContainers[0].name"},
		"a port":     {change: debugWith(func(c *corev1.EphemeralContainer) { c.Ports = make([]corev1.ContainerPort, 1) }), want: "ephemeral-field spec.ephemeralContainers[0].ports"},
	})
}

func TestAnUnknownSubresourceBreaksNoRule(t *testing.T) {
	runRuleTests(t, "teleport", map[string]ruleTest{"anything": {change: func(p *corev1.Pod) { *p = corev1.Pod{} }}})
}
