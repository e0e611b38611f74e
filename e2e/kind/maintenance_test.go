package kind

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const ownPods = "--selector=app.kubernetes.io/name=stillpod"

func (c *cluster) maintenanceLosesNoRequest(t *testing.T) {
	own, busy := namespace{c, "stillpod"}, c.namespaceWithPod(t, "busy", "strict")

	// An exempt user's updates are sent to be recorded, so the API server counts each call that fails.
	policy, err := os.ReadFile("testdata/policy.yaml")
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(filepath.Join(os.Getenv("MANIFESTS"), "base/policy.yaml"), policy, 0o600))
	install(t)
	own.awaitTwoPods(t)

	failedOpen := c.apiServerCounts(t, "fail_open_count")
	stop := busy.relabelContinuously(t)
	defer stop()

	// This renewal is from a second clone, which lacks the first one's CA.
	harness.Must(t, os.RemoveAll(filepath.Join(os.Getenv("MANIFESTS"), "components/self-signed/pki")))
	install(t)
	// The kubelet refreshes a pod's Secret volumes whenever it syncs the pod.
	nudges := 0
	harness.Eventually(t, "both replicas to load the new certificate", func() error {
		nudges++
		own.must(t, "annotate", "--overwrite", "pods", ownPods, fmt.Sprint("example.com/nudge=", nudges))
		if strings.Count(own.must(t, "logs", ownPods, "--tail=-1"), "certificate reloaded") < 2 {
			return errors.New("not yet")
		}
		return nil
	})
	own.must(t, "rollout", "restart", "deployment/stillpod")
	own.must(t, "rollout", "status", "deployment/stillpod", timeout)
	own.awaitTwoPods(t)

	if updates := stop(); updates < 100 {
		t.Errorf("only %d updates were made", updates)
	} else {
		t.Logf("%d updates were made", updates)
	}
	if more := c.apiServerCounts(t, "fail_open_count") - failedOpen; more != 0 {
		t.Errorf("%v calls failed open", more)
	}
}

// install is also the upgrade and the renewal. It takes its settings from run.sh.
func install(t *testing.T) {
	if output, err := exec.Command("make", "-C", harness.Path("."), "install-self-signed").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// awaitTwoPods waits until the replaced pods have exited.
func (n namespace) awaitTwoPods(t *testing.T) {
	harness.Eventually(t, "the old replicas to go", func() error {
		if pods := strings.Fields(n.must(t, "get", "pods", ownPods, "-o", "name")); len(pods) != 2 {
			return fmt.Errorf("there are %v", pods)
		}
		return nil
	})
}

func (n namespace) relabelContinuously(t *testing.T) (stop func() (updates int64)) {
	config := rest.CopyConfig(n.config)
	config.Impersonate = rest.ImpersonationConfig{UserName: "relabeller", Groups: []string{"system:masters"}}
	client, err := kubernetes.NewForConfig(config)
	harness.Must(t, err)

	running, cancel := context.WithCancel(t.Context())
	var writers sync.WaitGroup
	var updates atomic.Int64
	for range 3 {
		writers.Go(func() {
			wait.UntilWithContext(running, func(context.Context) {
				patch := fmt.Appendf(nil, `{"metadata": {"labels": {"beat": "%d"}}}`, updates.Add(1))
				if _, err := client.CoreV1().Pods(n.name).Patch(t.Context(), "web", types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
					t.Errorf("an update failed: %v", err)
				}
			}, 50*time.Millisecond)
		})
	}
	return func() int64 {
		cancel()
		writers.Wait()
		return updates.Load()
	}
}
