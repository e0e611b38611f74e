// Package podedit makes pod updates for differential tests: every field of several realistic
// pods edited by reflection, the edits that people make, and seeded combinations of both.
package podedit

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/e2e/internal/strategy"
	"github.com/stillpod/stillpod/validation"
)

//go:embed pods.yaml
var podsYAML string

// Edit is one change to a pod. Its name starts with the path that it changes.
type Edit struct {
	Name  string
	Apply func(*corev1.Pod)
}

// Case is one update.
type Case struct {
	Subresource validation.Subresource
	Old         *corev1.Pod
	Edits       []Edit
}

// Sent returns the new pod as the API server decodes it, which is how a mutating webhook sees it.
func (c Case) Sent() (*corev1.Pod, error) {
	pod := c.Old.DeepCopy()
	for _, edit := range c.Edits {
		edit.Apply(pod)
	}
	return strategy.Decode(pod)
}

func (c Case) String() string {
	var names []string
	for _, edit := range c.Edits {
		names = append(names, edit.Name)
	}
	return fmt.Sprintf("pods/%s/%s: %s", c.Old.Name, c.Subresource, strings.Join(names, " and "))
}

// Pods returns the stored pods that the cases start from.
func Pods() ([]*corev1.Pod, error) {
	var pods []*corev1.Pod
	for document := range strings.SplitSeq(podsYAML, "---\n") {
		pod := &corev1.Pod{}
		if err := yaml.UnmarshalStrict([]byte(document), pod); err != nil {
			return nil, err
		}
		pod.Namespace, pod.UID, pod.ResourceVersion, pod.Generation = "shop", types.UID("uid-"+pod.Name), "7", 1
		pod.CreationTimestamp = metav1.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
		pod, err := strategy.Decode(pod)
		if err != nil {
			return nil, err
		}
		pods = append(pods, pod)
	}
	return pods, nil
}

// Typical returns, for each pod and endpoint, the edits that people make, alone and in the given
// number of combinations.
func Typical(combinations int) ([]Case, error) {
	return cases(combinations, func(*corev1.Pod) []Edit { return nil })
}

// All adds to [Typical] an edit of every field.
func All(combinations int) ([]Case, error) {
	return cases(combinations, func(pod *corev1.Pod) []Edit {
		return slices.Concat(everyField(pod), everyFieldOfAdditions(pod))
	})
}

func cases(combinations int, exhaustive func(*corev1.Pod) []Edit) ([]Case, error) {
	pods, err := Pods()
	random := rand.New(rand.NewPCG(1, 2))
	var all []Case
	for _, pod := range pods {
		typical, edits := typicalEdits(pod), exhaustive(pod)
		for _, subresource := range []validation.Subresource{validation.Main, validation.Status, validation.Resize, validation.EphemeralContainers} {
			add := func(edits ...Edit) { all = append(all, Case{subresource, pod, edits}) }
			var kept []Edit
			for i, edit := range slices.Concat(typical, edits) {
				isTypical, isKept := i < len(typical), reaches(subresource, edit)
				// What an endpoint discards is sampled.
				if isTypical || isKept || random.IntN(16) == 0 {
					add(edit)
				}
				if isTypical && isKept {
					kept = append(kept, edit)
				}
			}
			// Most edits by reflection are refused, so combinations lean on the typical ones.
			for range combinations {
				combination := []Edit{pick(random, kept), pick(random, kept)}
				for len(combination) < 5 && random.IntN(2) == 0 {
					if len(edits) > 0 && random.IntN(2) == 0 {
						combination = append(combination, pick(random, edits))
					} else {
						combination = append(combination, pick(random, typical))
					}
				}
				add(combination...)
			}
		}
	}
	return all, err
}

func pick(random *rand.Rand, edits []Edit) Edit { return edits[random.IntN(len(edits))] }

// reaches reports whether an endpoint looks at the edited field.
func reaches(subresource validation.Subresource, edit Edit) bool {
	has := func(prefix string) bool { return strings.HasPrefix(edit.Name, prefix) }
	switch subresource {
	case validation.Status:
		return has("metadata") || has("status")
	case validation.Resize:
		path, _, _ := strings.Cut(edit.Name, " ")
		return has("spec") && (strings.Count(path, ".") < 3 && strings.Contains(path, "ontainers") && !has("spec.ephemeral") ||
			strings.Contains(path, ".resources") || strings.Contains(path, ".resizePolicy") || strings.Contains(path, ".emptyDir"))
	case validation.EphemeralContainers:
		return has("spec.ephemeralContainers")
	default:
		return has("metadata") || has("spec")
	}
}
