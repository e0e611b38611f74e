package tools

import (
	"fmt"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func TestKubernetesNeedsNoExemption(t *testing.T) {
	b := newBed(t, "")
	for component, flags := range map[string][]string{
		"kube-controller-manager": {"--use-service-account-credentials", "--controllers=replicaset,job,garbagecollector"},
		"kube-scheduler":          nil,
	} {
		config, err := b.User("system:" + component)
		harness.Must(t, err)
		b.run(program("conda/bin/"+component, append(flags, "--leader-elect=false", "--secure-port=0", "--kubeconfig="+harness.Kubeconfig(t, config))...))
	}
	const template = `template: {metadata: {labels: {app: %s}}, spec: {nodeName: node-1, restartPolicy: %s, containers: [{name: app, image: app}]}}`

	b.pod("stray", "labels: {app: web}")
	set := b.apply(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop}, spec: {selector: {matchLabels: {app: web}}, ` +
		fmt.Sprintf(template, "web", "Always") + `}}`)[0]
	b.await("adoption", func() error { return unless(len(b.get("stray").OwnerReferences) == 1, "it has no owner") })
	harness.Must(t, b.Admin.Delete(t.Context(), set, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	b.await("orphaning", func() error { return unless(len(b.get("stray").OwnerReferences) == 0, "it has an owner") })

	b.apply(`{apiVersion: batch/v1, kind: Job, metadata: {name: once, namespace: shop}, spec: {` + fmt.Sprintf(template, "once", "Never") + `}}`)
	worker := b.only(batchv1.JobNameLabel).Name
	b.report(worker, `{"phase": "Succeeded"}`)
	b.await("the Job", func() error {
		job, err := b.Client.BatchV1().Jobs(namespace).Get(t.Context(), "once", metav1.GetOptions{})
		return unless(err == nil && job.Status.Succeeded == 1 && len(b.get(worker).Finalizers) == 0, "it has not been counted")
	})

	b.apply(`{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 1000}`)
	harness.Eventually(t, "the priority class", func() error {
		urgent := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "urgent"}, Spec: corev1.PodSpec{
			PriorityClassName: "urgent", Containers: b.get("stray").Spec.Containers,
		}}
		urgent.Spec.Containers[0].Resources.Requests["cpu"] = resource.MustParse("2")
		return b.Create(urgent)
	})
	b.await("preemption", func() error {
		victim := b.get("stray")
		return unless(victim.DeletionTimestamp != nil && len(victim.Status.Conditions) > 0, "it has not been preempted")
	})
}

func TestAnOldClientWritesTheStatus(t *testing.T) {
	b := newBed(t, "")
	b.pod("web", "")
	b.report("web", `{"podIP": "10.244.0.5", "resources": {"requests": {"cpu": "100m"}}, "allocatedResources": {"cpu": "100m"}}`)
	harness.Must(t, unless(b.get("web").Status.Resources != nil, "the API server does not keep the pod's resources"))
	output, err := program("tools/oldclient", b.kubeconfig("kube-system/network-plugin"), namespace, "web").CombinedOutput()
	if pod := b.get("web"); err != nil || pod.Status.Resources != nil || len(pod.Annotations) == 0 {
		t.Errorf("it was refused, or did not drop the field: %v: %s", err, output)
	}
}
