package kind

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
)

// forecastMatchesTheKubelet counts restarts from the beginning, so that one which comes late, or
// was not forecast, shows in the next step.
func (c *cluster) forecastMatchesTheKubelet(t *testing.T) {
	n := c.namespaceWithPod(t, "forecast", "")
	resize := func(limits string) []string {
		return []string{"patch", "pod/web", "--subresource=resize", "-p", `{"spec": {"containers": [{"name": "app", "resources": {"limits": ` + limits + `}}]}}`}
	}
	restarts := map[string]int32{"sidecar": 0, "app": 0}
	for _, step := range []struct {
		subresource validation.Subresource
		kubectl     []string
		forecast    string
	}{
		{validation.Main, []string{"label", "pod/web", "tier=front"}, "restarts nothing"},
		{validation.Resize, resize(`{"cpu": "300m"}`), "resizes container app in place"},
		{validation.Resize, resize(`{"memory": "96Mi"}`), "restarts container app"},
		{validation.Main, swapImage(), "restarts container app"},
		{validation.Main, []string{"set", "image", "pod/web", "sidecar=localhost/workload:2"}, "restarts container sidecar"},
		{validation.EphemeralContainers, []string{"debug", "pod/web", "--container=probe", "--image=localhost/workload:1", "--profile=general"}, "starts container probe"},
	} {
		old := n.pod(t)
		n.must(t, step.kubectl...)
		effect := validation.NewUpdate(step.subresource, old, n.pod(t)).Forecast(time.Now())
		if effect.String() != step.forecast {
			t.Errorf("kubectl %v: the forecast is %q, want %q", step.kubectl, effect, step.forecast)
		}
		for _, name := range effect.Restarts {
			restarts[name]++
		}
		for _, name := range effect.Starts {
			restarts[name] = 0
		}
		harness.Eventually(t, "the kubelet: "+effect.String(), func() error { return settledAt(n.pod(t), restarts) })
	}
}

// settledAt returns nil if the node runs what the spec says, after exactly these restarts.
func settledAt(pod *corev1.Pod, restarts map[string]int32) error {
	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses)
	running := map[string]int32{}
	for _, status := range statuses {
		if status.State.Running != nil {
			running[status.Name] = status.RestartCount
		}
	}
	if !maps.Equal(running, restarts) {
		return fmt.Errorf("the running containers have restarted %v, want %v", running, restarts)
	}
	for i, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		status := statuses[i]
		if status.Image != container.Image || status.Resources == nil || !equality.Semantic.DeepEqual(status.Resources.Limits, container.Resources.Limits) {
			return fmt.Errorf("container %s runs %s with %v", container.Name, status.Image, status.Resources)
		}
	}
	return nil
}
