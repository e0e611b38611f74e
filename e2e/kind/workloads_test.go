package kind

import (
	"fmt"
	"testing"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// workloadPods is how many testdata/workloads.yaml makes on one node.
const workloadPods = 8

// workloadsComplete takes every kind of controller through its work under strict. None of it may
// be denied, or even wait for a call that fails.
func (c *cluster) workloadsComplete(t *testing.T, name string) {
	troubles := c.apiServerCounts(t, "rejection_count", "fail_open_count")
	n := c.namespaceWithPod(t, name, "strict")
	n.must(t, "apply", "-f", "testdata/workloads.yaml")

	t.Run("at once", func(t *testing.T) {
		for _, workload := range []string{"deployment/rolled", "statefulset/stateful", "daemonset/daemon"} {
			t.Run(workload, func(t *testing.T) {
				t.Parallel()
				n.must(t, "rollout", "status", workload, timeout)
				n.must(t, "set", "image", workload, "app=localhost/workload:2")
				n.must(t, "rollout", "status", workload, timeout)
			})
		}
		t.Run("job", func(t *testing.T) {
			t.Parallel()
			n.must(t, "wait", "--for=condition=Complete", "job/finite", timeout)
		})
		t.Run("orphaning and adoption", func(t *testing.T) {
			t.Parallel()
			n.orphanAndAdopt(t)
		})
		t.Run("eviction", func(t *testing.T) {
			t.Parallel()
			harness.Must(t, c.client.CoreV1().Pods(name).EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: "web"}}))
			n.must(t, "wait", "--for=delete", "pod/web", timeout)
		})
	})
	t.Run("scan finds nothing", func(t *testing.T) { n.scanFindsNothing(t, workloadPods) })
	n.must(t, "delete", "job/finite", "--cascade=foreground", timeout)
	n.must(t, "delete", "namespace", name, timeout)

	if more := c.apiServerCounts(t, "rejection_count", "fail_open_count") - troubles; more != 0 {
		t.Errorf("%v calls to stillpod were denied or failed", more)
	}
}

func (n namespace) orphanAndAdopt(t *testing.T) {
	var name string
	awaitOwners := func(want int) {
		harness.Eventually(t, fmt.Sprint("the same pod with ", want, " owners"), func() error {
			pods, err := n.client.CoreV1().Pods(n.name).List(t.Context(), metav1.ListOptions{LabelSelector: "app=orphaning"})
			if err != nil || len(pods.Items) != 1 {
				return fmt.Errorf("%d pods: %w", len(pods.Items), err)
			}
			pod := pods.Items[0]
			if name == "" {
				name = pod.Name
			}
			if pod.Name != name || pod.Spec.NodeName == "" || len(pod.OwnerReferences) != want {
				return fmt.Errorf("pod %s has owners %v", pod.Name, pod.OwnerReferences)
			}
			return nil
		})
	}
	awaitOwners(1)
	n.must(t, "delete", "replicaset/orphaning", "--cascade=orphan", timeout)
	awaitOwners(0)
	n.must(t, "apply", "-f", "testdata/workloads.yaml", "--selector=app=orphaning")
	awaitOwners(1)
}
