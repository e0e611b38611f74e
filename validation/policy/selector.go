package policy

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// A Selector is a Kubernetes label selector. Its MatchLabels are read as expressions with the operator In.
type Selector struct {
	MatchExpressions []Requirement `json:"matchExpressions" yaml:"matchExpressions"`
}

// A Requirement is one of a selector's.
type Requirement struct {
	Key      string                       `json:"key" yaml:"key"`
	Operator metav1.LabelSelectorOperator `json:"operator" yaml:"operator"`
	Values   []string                     `json:"values,omitempty" yaml:"values,omitempty,flow"`
}

// Requirements returns none for a selector that is nil.
func (s *Selector) Requirements() []Requirement {
	if s == nil {
		return nil
	}
	return s.MatchExpressions
}

func (s *Selector) parse() (labels.Selector, error) {
	var kubernetes metav1.LabelSelector
	for _, r := range s.Requirements() {
		kubernetes.MatchExpressions = append(kubernetes.MatchExpressions, metav1.LabelSelectorRequirement(r))
	}
	return metav1.LabelSelectorAsSelector(&kubernetes)
}

func readSelector(n node) *Selector {
	s, byKey := &Selector{}, map[string]string{}
	n.fields(map[string]func(node){
		"matchLabels": func(n node) { n.entries(func(key, value node) { byKey[key.text()] = value.text() }) },
		"matchExpressions": func(n node) {
			n.items(func(n node) {
				var r Requirement
				n.fields(map[string]func(node){
					"key": func(n node) { r.Key = n.name() },
					"operator": func(n node) {
						r.Operator = metav1.LabelSelectorOperator(n.oneOf("operator", "In", "NotIn", "Exists", "DoesNotExist"))
					},
					"values": func(n node) { r.Values = n.list(node.text) },
				})
				s.MatchExpressions = append(s.MatchExpressions, r)
			})
		},
	})
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		s.MatchExpressions = append(s.MatchExpressions, Requirement{key, metav1.LabelSelectorOpIn, []string{byKey[key]}})
	}
	if _, err := s.parse(); err != nil {
		n.fail(fmt.Sprintf("is not a label selector: %.400q", err))
	} else if len(s.MatchExpressions) == 0 {
		n.fail("is empty; give matchLabels or matchExpressions, or leave the key out to mean all")
	}
	return s
}

// selectorKeys returns the labels that decide whether a pod is exempt. They are frozen in every profile.
func (p *Policy) selectorKeys() (keys []string) {
	for _, e := range p.exemptions {
		for _, r := range e.PodSelector.Requirements() {
			keys = append(keys, r.Key)
		}
	}
	return union(keys)
}

// checkSelectors refuses a profile in which a pod could be relabelled out of a denial.
func (p *Profile) checkSelectors() error {
	for _, e := range p.policy.exemptions {
		for _, g := range p.guards {
			if e.PodSelector != nil && p.Action("frozen") != Deny && p.Action(g.Name) == Deny && e.lifts(g.Name) {
				return fmt.Errorf("profiles.%s: denies %s, which the exemption %s lifts by podSelector, so it has to deny frozen too, or anyone could label a pod into that exemption",
					p.name, g.Name, text.Quote(e.Reason))
			}
		}
	}
	return nil
}
