package podedit

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// An addition appends a valid entry to a list that may grow.
type addition struct {
	Edit
	// last returns the path of that entry in the edited pod.
	last func(*corev1.Pod) string
}

func additions() []addition {
	const terms = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	const preferred = "spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution"
	requirement := func(key string) []corev1.NodeSelectorRequirement {
		return []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{"one"}}}
	}
	return []addition{
		appendTo("metadata.ownerReferences",
			func(pod *corev1.Pod) *[]metav1.OwnerReference { return &pod.OwnerReferences },
			func() metav1.OwnerReference {
				return metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "gone", UID: "owner-2"}
			}),
		appendTo("spec.tolerations",
			func(pod *corev1.Pod) *[]corev1.Toleration { return &pod.Spec.Tolerations },
			func() corev1.Toleration { return corev1.Toleration{Key: "drain", Effect: corev1.TaintEffectNoExecute} }),
		appendTo("spec.ephemeralContainers",
			func(pod *corev1.Pod) *[]corev1.EphemeralContainer { return &pod.Spec.EphemeralContainers },
			func() corev1.EphemeralContainer {
				return corev1.EphemeralContainer{EphemeralContainerCommon: corev1.EphemeralContainerCommon{Name: "debug", Image: "example.com/tools:2"}}
			}),
		appendTo(terms+"[0].matchExpressions",
			func(pod *corev1.Pod) *[]corev1.NodeSelectorRequirement { return &firstTerm(pod).MatchExpressions },
			func() corev1.NodeSelectorRequirement { return requirement("rack")[0] }),
		appendTo(terms+"[0].matchFields",
			func(pod *corev1.Pod) *[]corev1.NodeSelectorRequirement { return &firstTerm(pod).MatchFields },
			func() corev1.NodeSelectorRequirement { return requirement("metadata.name")[0] }),
		appendTo(preferred,
			func(pod *corev1.Pod) *[]corev1.PreferredSchedulingTerm {
				return &nodeAffinity(pod).PreferredDuringSchedulingIgnoredDuringExecution
			},
			func() corev1.PreferredSchedulingTerm {
				return corev1.PreferredSchedulingTerm{Weight: 100, Preference: corev1.NodeSelectorTerm{MatchExpressions: requirement("rack")}}
			}),
		appendTo("status.conditions",
			func(pod *corev1.Pod) *[]corev1.PodCondition { return &pod.Status.Conditions },
			func() corev1.PodCondition {
				return corev1.PodCondition{Type: "example.com/registered", Status: corev1.ConditionTrue}
			}),
	}
}

func appendTo[T any](path string, list func(*corev1.Pod) *[]T, entry func() T) addition {
	return addition{
		Edit: Edit{path + " gains a valid entry", func(pod *corev1.Pod) { *list(pod) = append(*list(pod), entry()) }},
		last: func(pod *corev1.Pod) string { return fmt.Sprintf("%s[%d]", path, len(*list(pod))-1) },
	}
}

func nodeAffinity(pod *corev1.Pod) *corev1.NodeAffinity {
	pod.Spec.Affinity = cmp.Or(pod.Spec.Affinity, &corev1.Affinity{})
	pod.Spec.Affinity.NodeAffinity = cmp.Or(pod.Spec.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	return pod.Spec.Affinity.NodeAffinity
}

func firstTerm(pod *corev1.Pod) *corev1.NodeSelectorTerm {
	required := &nodeAffinity(pod).RequiredDuringSchedulingIgnoredDuringExecution
	if *required == nil || len((*required).NodeSelectorTerms) == 0 {
		*required = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
	}
	return &(*required).NodeSelectorTerms[0]
}

// everyFieldOfAdditions edits each field of an entry that is otherwise valid, so that no other
// fault in it hides the verdict on that field.
func everyFieldOfAdditions(pod *corev1.Pod) []Edit {
	var edits []Edit
	for _, added := range additions() {
		grown := pod.DeepCopy()
		added.Apply(grown)
		entry := added.last(grown)
		for _, edit := range everyField(grown) {
			if strings.HasPrefix(edit.Name, entry) {
				edits = append(edits, Edit{edit.Name + " in a new entry", func(pod *corev1.Pod) {
					added.Apply(pod)
					edit.Apply(pod)
				}})
			}
		}
	}
	return edits
}
