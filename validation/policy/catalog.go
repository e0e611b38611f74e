package policy

import (
	"encoding/json"
	"errors"
	"path"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

type catalog struct {
	Guards  []catalogGuard         `json:"guards"`
	Builtin document               `json:"builtin"`
	Presets map[string][]Exemption `json:"presets"`
	// ExampleFrozen is what a profile has to freeze for the examples to hold.
	ExampleFrozen frozenSpec `json:"exampleFrozen"`
}

type catalogGuard struct {
	Name      string           `json:"name"`
	Resources []string         `json:"resources"`
	Sign      string           `json:"sign"`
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
	c := catalog{Builtin: builtin, Presets: map[string][]Exemption{}, ExampleFrozen: exampleFrozen()}
	for _, name := range presetNames() {
		exemptions, presetErr := presetExemptions(name)
		c.Presets[name], err = exemptions, errors.Join(err, presetErr)
	}
	for _, g := range allGuards() {
		entry := catalogGuard{Name: g.name, Sign: g.cel.sign, Changed: g.cel.changed, Keys: g.cel.keys, Subject: g.cel.subject, Remedy: g.cel.remedy}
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
