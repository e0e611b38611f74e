package workload_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/internal/podtest"
	"github.com/stillpod/stillpod/validation/internal/workload"
)

func TestRemediesFollowThePod(t *testing.T) {
	owner := func(apiVersion, kind, name string) podtest.Change {
		return func(p *corev1.Pod) {
			p.OwnerReferences = []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Name: name, Controller: new(true)}}
		}
	}
	static := func(source string) podtest.Change {
		return func(p *corev1.Pod) {
			owner("v1", "Node", "node-1")(p)
			p.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: "hash", "kubernetes.io/config.source": source}
		}
	}
	const unowned, recreate = "delete this pod, which no workload owns, and create it again with X", "delete this pod and create it again"
	for name, test := range map[string]struct {
		given           podtest.Change
		advice, replace string
	}{
		"Deployment": {nil, "put X in the pod template of Deployment web", "delete this pod, or run kubectl rollout restart deployment/web"},
		"Rollout": {
			func(p *corev1.Pod) { p.Labels = map[string]string{"rollouts-pod-template-hash": "abc"} },
			"put X in the pod template of Rollout web", "delete this pod; Rollout web starts another",
		},
		"ReplicaSet": {
			owner("apps/v1", "ReplicaSet", "web-blue"),
			"put X in the pod template of ReplicaSet web-blue, then delete this pod", "delete this pod; ReplicaSet web-blue starts another",
		},
		"ReplicationController": {
			owner("v1", "ReplicationController", "web"),
			"put X in the pod template of ReplicationController web, then delete this pod", "delete this pod; ReplicationController web starts another",
		},
		"StatefulSet": {
			owner("apps/v1", "StatefulSet", "db"),
			"put X in the pod template of StatefulSet db", "delete this pod, or run kubectl rollout restart statefulset/db",
		},
		"DaemonSet": {
			owner("apps/v1", "DaemonSet", "agent"),
			"put X in the pod template of DaemonSet agent", "delete this pod, or run kubectl rollout restart daemonset/agent",
		},
		"Job named for a date": {
			owner("batch/v1", "Job", "backup-20261226"),
			"create a new Job with X, since the template of Job backup-20261226 is immutable",
			"delete this pod; Job backup-20261226 starts another if it has retries left",
		},
		"CronJob": {
			owner("batch/v1", "Job", "db-backup-29971200"),
			"create a new Job with X, since the template of Job db-backup-29971200 is immutable; for later runs, edit CronJob db-backup",
			"delete this pod; Job db-backup-29971200 starts another if it has retries left",
		},
		"another group's StatefulSet": {
			owner("apps.kruise.io/v1beta1", "StatefulSet", "db"),
			"put X in StatefulSet db, which owns this pod", "delete this pod, or restart it through StatefulSet db",
		},
		"unprintable owner": {
			owner("example.com/v1", "Data\nbase", "a\x1b"),
			`put X in Data\nbase a\x1b, which owns this pod`, `delete this pod, or restart it through Data\nbase a\x1b`,
		},
		"static file": {
			static("file"),
			"put X in the static pod's manifest file on node node-1", "take away the static pod's manifest file on node node-1, then put it back",
		},
		"static URL": {
			static("http"),
			"put X in the static pod's manifest at the URL that node node-1 reads",
			"take away the static pod's manifest at the URL that node node-1 reads, then put it back",
		},
		"no owner":      {func(p *corev1.Pod) { p.OwnerReferences = nil }, unowned, recreate},
		"no controller": {func(p *corev1.Pod) { p.OwnerReferences[0].Controller = nil }, unowned, recreate},
	} {
		pod, _ := podtest.Pair(test.given, nil)
		if got := workload.Advice(pod, "X"); got != test.advice {
			t.Errorf("%s: Advice is %q, want %q", name, got, test.advice)
		}
		if got := workload.Replace(pod); got != test.replace {
			t.Errorf("%s: Replace is %q, want %q", name, got, test.replace)
		}
	}
}
