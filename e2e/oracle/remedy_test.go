package oracle

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/podedit"
	"github.com/stillpod/stillpod/e2e/internal/strategy"
	"github.com/stillpod/stillpod/validation"
)

// A followUp is the update that a remedy asks for.
type followUp struct {
	subresource validation.Subresource
	// edit makes it from the stored pod and the refused one.
	edit func(pod, refused *corev1.Pod)
}

func (f followUp) try(old, refused *corev1.Pod) error {
	pod := old.DeepCopy()
	f.edit(pod, refused)
	sent, err := strategy.Decode(pod)
	if err == nil {
		_, err = strategy.Update(f.subresource, old, sent)
	}
	return err
}

// TestKubernetesAcceptsWhatARemedyAsksFor follows a remedy wherever any edit leads to it.
func TestKubernetesAcceptsWhatARemedyAsksFor(t *testing.T) {
	all, err := podedit.All(0)
	harness.Must(t, err)
	cases := slices.DeleteFunc(all, func(c podedit.Case) bool { return c.Subresource != validation.Main })
	for remedy, follow := range map[string]followUp{
		"--subresource resize": {validation.Resize, func(pod, refused *corev1.Pod) {
			pod.Spec.Resources, pod.Spec.InitContainers, pod.Spec.Containers = refused.Spec.Resources, refused.Spec.InitContainers, refused.Spec.Containers
		}},
		"ephemeralcontainers subresource": {validation.EphemeralContainers, func(pod, refused *corev1.Pod) {
			pod.Spec.EphemeralContainers = refused.Spec.EphemeralContainers
		}},
		"send every stored toleration beside the new one": {validation.Main, func(pod, refused *corev1.Pod) {
			pod.Spec.Tolerations = append(pod.Spec.Tolerations, refused.Spec.Tolerations...)
		}},
		"add one under a new name": {validation.EphemeralContainers, func(pod, _ *corev1.Pod) {
			added := pod.Spec.EphemeralContainers[0]
			added.Name = "fresh"
			pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers, added)
		}},
	} {
		gaps := documentedGaps()
		followed := forEach(t, cases, func(i int, sent *corev1.Pod) (bool, error) {
			violations := slices.Collect(validation.NewUpdate(validation.Main, cases[i].Old, sent).Violations())
			// With a second remedy, or a correction, there is more to do than the follow-up.
			if len(violations) == 0 || slices.ContainsFunc(violations, func(v validation.Violation) bool {
				return !strings.Contains(v.Remedy, remedy) || strings.Contains(v.Remedy, "after correcting")
			}) {
				return false, nil
			}
			err := follow.try(cases[i].Old, sent)
			if err != nil && follow.subresource == validation.EphemeralContainers {
				// The rules leave most of a new debug container's fields to the API server.
				if excuses, _ := gaps.excuse(follow.subresource, err); excuses != nil {
					return false, nil
				}
			}
			return true, err
		})
		t.Logf("%q was followed %d times", remedy, followed)
		if followed == 0 {
			t.Errorf("no edit leads to %q", remedy)
		}
	}
}

func TestKubernetesAcceptsWhatAResizeRemedyAsksFor(t *testing.T) {
	// resources takes a request and a limit, and gives them to both cpu and memory.
	resources := func(values string) (r corev1.ResourceRequirements) {
		list := func(value string) corev1.ResourceList {
			if value == "-" {
				return nil
			}
			return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(value), corev1.ResourceMemory: resource.MustParse(value)}
		}
		request, limit, _ := strings.Cut(values, "/")
		return corev1.ResourceRequirements{Requests: list(request), Limits: list(limit)}
	}
	pods, err := podedit.Pods()
	harness.Must(t, err)
	podWith := func(values string) *corev1.Pod {
		pod := &corev1.Pod{ObjectMeta: pods[0].ObjectMeta}
		pod.Spec.Containers = []corev1.Container{{Name: "app", Image: "web:1", Resources: resources(values)}}
		pod, err := strategy.Decode(pod)
		harness.Must(t, err)
		return pod
	}
	for remedy, test := range map[string]struct{ stored, refused, accepted string }{
		"keep each request equal to its limit": {"2/2", "2/3", "3/3"},
		"keep one request below its limit":     {"1/2", "3/3", "2/3"},
		"keep one request above zero":          {"2/-", "0/-", "1/-"},
		"raise the limit or lower the request": {"1/2", "3/2", "3/4"},
		"keep it, with a new value":            {"1/2", "1/-", "1/9"},
	} {
		old := podWith(test.stored)
		errs := validation.NewUpdate(validation.Resize, old, podWith(test.refused)).Errors()
		if len(errs) == 0 || !strings.Contains(errs[0].Detail, remedy) {
			t.Errorf("want %q, got %v", remedy, errs)
		}
		if _, err := strategy.Update(validation.Resize, old, podWith(test.accepted)); err != nil {
			t.Errorf("%s: %v", remedy, err)
		}
	}
}
