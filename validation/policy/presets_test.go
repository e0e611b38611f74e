package policy_test

import (
	"path/filepath"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
)

// Each write is modelled on the tool's source, with the unguarded parts that come along.
func TestPresets(t *testing.T) {
	all := func(changes ...podtest.Change) podtest.Change {
		return func(p *corev1.Pod) {
			for _, change := range changes {
				change(p)
			}
		}
	}
	annotate := func(key string) podtest.Change { return func(p *corev1.Pod) { p.Annotations[key] = "{}" } }
	account := func(name string) authenticationv1.UserInfo { return boundTo(name, "operator-uid", "node-2") }
	self := boundTo("shop:db", "web-uid", "node-1")
	type write struct {
		subresource validation.Subresource
		change      podtest.Change
	}
	main := func(changes ...podtest.Change) write { return write{validation.Main, all(changes...)} }
	grow := write{validation.Resize, limits("2", "4Gi")}

	tests := map[string]struct {
		caller authenticationv1.UserInfo
		writes []write
		// beyond is a near miss, which the preset must not cover.
		beyond write
	}{
		"tekton": {
			account("tekton-pipelines:tekton-pipelines-controller"),
			[]write{main(func(p *corev1.Pod) { p.Spec.Containers[1].Image = "example.com/tektoncd/pipeline/nop:v1" })},
			main(label("app", "other")),
		},
		"openkruise": {
			account("kruise-system:kruise-manager"),
			[]write{
				main(swapImage, label("controller-revision-hash", "web-2"), label("lifecycle.apps.kruise.io/state", "Updating"), annotate("apps.kruise.io/inplace-update-state")),
				main(ownedBy("CloneSet")), grow, {validation.EphemeralContainers, podtest.Debug},
			},
			main(ownedBy("Secret")),
		},
		"argo-rollouts": {
			account("argo-rollouts:argo-rollouts"),
			[]write{main(label("role", "canary"), annotate("role"))},
			main(label("pod-template-hash", "other")),
		},
		"strimzi": {
			account("kafka:strimzi-cluster-operator"),
			[]write{main(ownedBy("StrimziPodSet")), grow},
			main(ownedBy("Secret")),
		},
		"cloudnative-pg": {
			account("cnpg-system:cnpg-manager"),
			[]write{main(label("cnpg.io/instanceRole", "primary"), label("role", "primary"))},
			main(label("cnpg.io/cluster", "other")),
		},
		"patroni": {
			self,
			[]write{main(label("role", "primary"), annotate("status")), main(label("spilo-role", "master"))},
			main(label("app", "other")),
		},
		"vault": {
			self,
			[]write{main(label("vault-active", "true"), label("vault-sealed", "false"), label("vault-initialized", "true"), label("vault-perf-standby", "false"), label("vault-version", "1.18.0"))},
			main(label("role", "primary")),
		},
		"kueue": {
			account("kueue-system:kueue-controller-manager"),
			[]write{main(label("kueue.x-k8s.io/podset", "main"), tolerate("spot", corev1.TaintEffectNoExecute, nil), func(p *corev1.Pod) { p.Finalizers = nil })},
			main(label("app", "other")),
		},
		"vertical-pod-autoscaler": {account("kube-system:vpa-updater"), []write{grow}, main(swapImage)},
	}

	files, _ := filepath.Glob("presets/*.yaml")
	if len(files) != len(tests) {
		t.Errorf("%d presets have %d tests", len(files), len(tests))
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			test, with, without := tests[name], profile(t, "strict", "presets: ["+name+"]"), profile(t, "strict", "")
			for i, w := range test.writes {
				u := update(w.subresource, nil, w.change)
				if decision := with.Decide(u, test.caller); !decision.Allowed() {
					t.Errorf("write %d is denied: %v", i, decision.Findings)
				}
				if without.Decide(u, test.caller).Allowed() || with.Decide(u, account("shop:db")).Allowed() {
					t.Errorf("write %d passes without the preset, or for another caller", i)
				}
			}
			if with.Decide(update(test.beyond.subresource, nil, test.beyond.change), test.caller).Allowed() {
				t.Error("the preset is too wide")
			}
		})
	}
}
