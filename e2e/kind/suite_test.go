// Package kind tests the shipped manifests on a real node. "make e2e-kind" sets it up.
package kind

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const timeout = "--timeout=3m"

type cluster struct {
	kubeconfig string
	config     *rest.Config
	client     *kubernetes.Clientset
}

func TestKind(t *testing.T) {
	// A variable of its own, so that a stray "go test" cannot reach someone's real cluster.
	c := &cluster{kubeconfig: os.Getenv("STILLPOD_KIND_KUBECONFIG")}
	if c.kubeconfig == "" {
		t.Fatal("there is no test cluster; run make e2e-kind")
	}
	var err error
	c.config, err = clientcmd.BuildConfigFromFlags("", c.kubeconfig)
	harness.Must(t, err)
	c.config.QPS = -1
	c.client, err = kubernetes.NewForConfig(c.config)
	harness.Must(t, err)

	c.awaitVerdicts(t, c.namespaceWithPod(t, "ready", "protect"))
	t.Run("status", func(t *testing.T) {
		if output := (namespace{c, "ready"}).plugin(t, "status"); !strings.Contains(string(output), "in the server and") {
			t.Errorf("the server's own hash was not read:\n%s", output)
		}
	})
	t.Run("kubectl", c.kubectlSeesVerdicts)
	t.Run("forecast", c.forecastMatchesTheKubelet)
	t.Run("workloads under strict", func(t *testing.T) { c.workloadsComplete(t, "strict-up") })
	t.Run("outage", c.outageWedgesNothing)
	t.Run("renewal and restart", c.maintenanceLosesNoRequest)
	t.Run("helm", c.helmLosesNoRequest)
}

// A namespace runs kubectl in one.
type namespace struct {
	*cluster
	name string
}

func (c *cluster) namespace(t *testing.T, name, profile string) namespace {
	n := namespace{c, name}
	n.must(t, "create", "namespace", name)
	if profile != "" {
		n.must(t, "label", "namespace", name, "stillpod.dev/profile="+profile)
	}
	n.must(t, "wait", "--for=create", "serviceaccount/default", timeout)
	return n
}

// namespaceWithPod has the pod of testdata/pod.yaml, ready.
func (c *cluster) namespaceWithPod(t *testing.T, name, profile string) namespace {
	n := c.namespace(t, name, profile)
	n.must(t, "apply", "-f", "testdata/pod.yaml")
	n.must(t, "wait", "--for=condition=Ready", "pod/web", timeout)
	return n
}

// kubectl returns both output streams.
func (n namespace) kubectl(stdin string, args ...string) (string, error) {
	command := exec.Command("kubectl", append([]string{"--kubeconfig", n.kubeconfig, "--namespace", n.name}, args...)...)
	command.Stdin = strings.NewReader(stdin)
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return string(output), err
}

func (n namespace) must(t *testing.T, args ...string) string {
	t.Helper()
	output, err := n.kubectl("", args...)
	harness.Must(t, err)
	return output
}

func (n namespace) refused(t *testing.T, want string, args ...string) {
	t.Helper()
	if output, err := n.kubectl("", args...); err == nil || !strings.Contains(output, want) {
		t.Errorf("kubectl %v: want a refusal with %q, got:\n%s", args, want, output)
	}
}

func (n namespace) pod(t *testing.T) *corev1.Pod {
	t.Helper()
	pod, err := n.client.CoreV1().Pods(n.name).Get(t.Context(), "web", metav1.GetOptions{})
	harness.Must(t, err)
	return pod
}

func swapImage(flags ...string) []string {
	return append([]string{"set", "image", "pod/web", "app=localhost/workload:2"}, flags...)
}

// awaitVerdicts waits until a denial comes with its reason, from the server or from a native policy.
func (c *cluster) awaitVerdicts(t *testing.T, protected namespace) {
	harness.Eventually(t, "a verdict from stillpod", func() error {
		if output, _ := protected.kubectl("", swapImage("--dry-run=server")...); !strings.Contains(strings.ToLower(output), "guard image") {
			return errors.New(output)
		}
		return nil
	})
}

// apiServerCounts adds up the API server's own counters for stillpod's webhooks.
func (c *cluster) apiServerCounts(t *testing.T, metrics ...string) (total float64) {
	page, err := c.client.RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())
	harness.Must(t, err)
	for _, metric := range metrics {
		total += harness.Sum(string(page), "apiserver_admission_webhook_"+metric+"{", ".stillpod.dev")
	}
	return total
}
