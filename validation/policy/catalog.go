package policy

import (
	"encoding/json"
	"errors"
	"path"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	sigsyaml "sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/validation"
)

type catalog struct {
	Guards  []catalogGuard             `json:"guards"`
	Builtin json.RawMessage            `json:"builtin"`
	Presets map[string]json.RawMessage `json:"presets"`
	// ExampleFrozen is what a profile has to freeze for the examples to hold.
	ExampleFrozen json.RawMessage `json:"exampleFrozen"`
}

type catalogGuard struct {
	Name      string           `json:"name"`
	Resources []string         `json:"resources"`
	Changed   string           `json:"changed"`
	Keys      string           `json:"keys"`
	Subject   string           `json:"subject"`
	Remedy    string           `json:"remedy"`
	Examples  []catalogExample `json:"examples"`
}

type catalogExample struct {
	Name        string                 `json:"name"`
	Subresource validation.Subresource `json:"subresource"`
	Old         *corev1.Pod            `json:"old"`
	New         *corev1.Pod            `json:"new"`
	Fires       []string               `json:"fires"`
}

// Catalog returns, as JSON, what is built in: each guard's CEL and examples, the built-in policy
// and the presets. The admission objects and the chart are made from it. Its layout can change
// in any release.
func Catalog() ([]byte, error) {
	builtin, err := parseEmbedded("builtin.yaml")
	c := catalog{Builtin: asJSON(builtin, &err), Presets: map[string]json.RawMessage{}, ExampleFrozen: asJSON(exampleFrozen(), &err)}
	for _, name := range presetNames() {
		exemptions, presetErr := presetExemptions(name)
		err = errors.Join(err, presetErr)
		c.Presets[name] = asJSON(exemptions, &err)
	}
	for _, g := range allGuards() {
		entry := catalogGuard{Name: g.name, Changed: g.changedAtItsEndpoints(), Keys: g.cel.keys, Subject: g.cel.subject, Remedy: g.cel.remedy}
		for _, subresource := range g.on {
			entry.Resources = append(entry.Resources, path.Join("pods", string(subresource)))
		}
		for _, e := range g.examples {
			old, new := e.pods()
			entry.Examples = append(entry.Examples, catalogExample{e.name, e.on, old, new, e.fires})
		}
		c.Guards = append(c.Guards, entry)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(c)
}

// asJSON goes by a value's YAML tags, and adds any error to errs.
func asJSON[T any](value T, errs *error) json.RawMessage {
	text, marshalErr := yaml.Marshal(value)
	converted, convertErr := sigsyaml.YAMLToJSON(text)
	*errs = errors.Join(*errs, marshalErr, convertErr)
	return converted
}
