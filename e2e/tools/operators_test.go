package tools

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const running = `{"phase": "Running", "startTime": "2026-01-01T00:00:00Z", "conditions": [{"type": "Ready", "status": "True"}],
  "containerStatuses": [{"name": "app", "ready": true, "state": {"running": {}}, "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}]}`

func (b *bed) setStatus(object client.Object, status string) {
	harness.Must(b.t, b.Admin.Status().Patch(b.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`))))
}

func TestTekton(t *testing.T) {
	start := func(b *bed) func() error {
		kubeconfig := b.kubeconfig("tekton-pipelines/tekton-pipelines-controller")
		b.applyShipped("tekton", "config/300-crds/*.yaml")
		b.applyShipped("tekton", "config/config-*.yaml")
		b.pod("build", "")
		b.report("build", running)
		run := b.apply(`{apiVersion: tekton.dev/v1, kind: TaskRun, metadata: {name: build, namespace: shop}, spec: {taskSpec: {steps: [{name: a, image: a}]}}}`)[0]
		b.setStatus(run, `{"podName": "build", "conditions": [{"type": "Succeeded", "status": "True"}]}`)
		args := []string{"-kubeconfig=" + kubeconfig, "-disable-ha"}
		for _, image := range []string{"entrypoint-image", "nop-image", "sidecarlogresults-image", "workingdirinit-image", "shell-image", "shell-image-win"} {
			args = append(args, fmt.Sprintf("-%s=example.com/%[1]s:1", image))
		}
		_, probes, _ := net.SplitHostPort(freeAddress(b.t))
		b.run(program("tools/tekton", args...), "SYSTEM_NAMESPACE=tekton-pipelines", "METRICS_DOMAIN=tekton.dev/pipeline", "PROBES_PORT="+probes,
			"CONFIG_LEADERELECTION_NAME=config-leader-election-controller", "METRICS_PROMETHEUS_HOST=127.0.0.1")
		return func() error {
			return unless(b.get("build").Spec.Containers[0].Image == "example.com/nop-image:1", "the sidecar still runs")
		}
	}
	needs(t, "presets: [tekton]", start)
	t.Run("with the manual's narrower exemption", func(t *testing.T) {
		b := newBed(t, "exemptions: [{reason: a, subjects: {serviceAccounts: [tekton-pipelines/tekton-pipelines-controller]}, guards: [image], match: ['example.com/nop-image:*']}]")
		b.await("the job", start(b))
	})
}

func TestVerticalPodAutoscaler(t *testing.T) {
	needs(t, "presets: [vertical-pod-autoscaler]", func(b *bed) func() error {
		b.applyShipped("vpa-updater", "deploy/vpa-v1-crd-gen.yaml")
		set := b.apply(`{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web, namespace: shop}, spec: {selector: {matchLabels: {app: web}},
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}}`)[0]
		// The finalizer keeps it there to be looked at, since the updater evicts a pod that it cannot resize.
		b.pod("web-1", fmt.Sprintf("labels: {app: web}, finalizers: [example.com/hold], ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: %s, controller: true}]", set.GetUID()))
		b.report("web-1", running)
		autoscaler := b.apply(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web, namespace: shop},
  spec: {targetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: web}, updatePolicy: {updateMode: InPlaceOrRecreate}}}`)[0]
		b.setStatus(autoscaler, `{"recommendation": {"containerRecommendations": [{"containerName": "app", "target": {"cpu": "500m"}, "lowerBound": {"cpu": "400m"}}]}}`)
		b.run(program("tools/vpa-updater", "--kubeconfig="+b.kubeconfig("kube-system/vpa-updater"), "--address="+freeAddress(b.t),
			"--updater-interval=1s", "--min-replicas=1", "--use-admission-controller-status=false"))
		return func() error {
			return unless(b.get("web-1").Spec.Containers[0].Resources.Requests.Cpu().MilliValue() == 500, "it has not been resized")
		}
	})
}

func TestKubeRay(t *testing.T) {
	needs(t, "presets: [kuberay]", func(b *bed) func() error {
		b.applyShipped("kuberay", "config/crd/bases/*.yaml")
		// The operator puts the head behind the Service once its proxy answers.
		proxy := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		b.t.Cleanup(proxy.Close)
		b.apply(fmt.Sprintf(`{apiVersion: ray.io/v1, kind: RayService, metadata: {name: model, namespace: shop}, spec: {rayClusterConfig: {headGroupSpec: {
  template: {spec: {nodeName: node-1, containers: [{name: ray, image: "example.com/ray:1", ports: [{name: serve, containerPort: %d}]}]}}}}}}`, proxy.Listener.Addr().(*net.TCPAddr).Port))
		b.run(program("tools/kuberay", "--enable-leader-election=false", "--metrics-addr=0", "--health-probe-bind-address=0"),
			"KUBECONFIG="+b.kubeconfig("default/kuberay-operator"))
		head := b.only("ray.io/node-type").Name
		b.report(head, `{"podIP": "127.0.0.1"}`)
		return b.hasLabel(head, "ray.io/serve", "true")
	})
}

func TestAgentSandbox(t *testing.T) {
	start := func(b *bed) func() error {
		b.applyShipped("agent-sandbox", "k8s/crds/*.yaml")
		b.pod("box", `labels: {agents.x-k8s.io/adoptable: "true"}`)
		b.apply(`{apiVersion: agents.x-k8s.io/v1beta1, kind: Sandbox, metadata: {name: box, namespace: shop}, spec: {podTemplate: {spec: {containers: [{name: app, image: app}]}}}}`)
		b.run(program("tools/agent-sandbox", "--enable-webhook=false", "--manage-webhook-certs=false", "--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0"),
			"KUBECONFIG="+b.kubeconfig("agent-sandbox-system/agent-sandbox-controller"))
		return func() error { return unless(len(b.get("box").OwnerReferences) == 1, "it has not been adopted") }
	}
	needs(t, "presets: [agent-sandbox]", start)
	t.Run("with the manual's narrower exemption", func(t *testing.T) {
		b := newBed(t, `exemptions: [{reason: a, subjects: {serviceAccounts: [agent-sandbox-system/agent-sandbox-controller]},
  guards: [owners, labels], match: [Sandbox, SandboxWarmPool, "agents.x-k8s.io/*"]}]`)
		b.await("the job", start(b))
	})
}

func TestKWOK(t *testing.T) {
	const virtualNode = "exemptions: [{reason: a, subjects: {serviceAccounts: [virtual-nodes/virtual-kubelet]}, guards: [node-status, readiness]}]"
	needs(t, virtualNode, func(b *bed) func() error {
		b.pod("web", "")
		stages := harness.Path("bin/tools/kwok.module/kustomize/stage/")
		b.run(program("tools/kwok", "--kubeconfig="+b.kubeconfig("virtual-nodes/virtual-kubelet"), "--manage-all-nodes",
			"--config="+stages+"/pod/fast/pod-ready.yaml", "--config="+stages+"/node/fast/node-initialize.yaml"), "HOME="+b.t.TempDir())
		return func() error {
			status := b.get("web").Status
			return unless(status.Phase == corev1.PodRunning && status.PodIP != "", "it is not running")
		}
	})
}
