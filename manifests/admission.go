// Package manifests turns a policy into the admission objects that enforce it. The work is done
// by the chart's own templates, so Helm and the command line cannot disagree.
package manifests

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"text/template"

	sprig "github.com/go-task/slim-sprig/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/validation/policy"
)

var (
	//go:embed chart/templates/admission/_*.tpl
	templates embed.FS
	//go:embed chart/files/catalog.yaml
	catalogYAML []byte
)

// Options says how stillpod runs. The zero value is the webhook in the namespace stillpod.
type Options struct {
	// Native has the API server decide by itself, with no webhook.
	Native bool
	// Namespace is stillpod's own, which is never judged.
	Namespace string
	// Explain adds the webhook that explains Kubernetes' refusals.
	Explain bool
}

// Admission returns the objects as a YAML stream, the same bytes for the same input.
func Admission(p *policy.Policy, options Options) ([]byte, error) {
	input, err := templateInput(p, options)
	if err != nil {
		return nil, err
	}
	return link(input)
}

func link(input map[string]any) ([]byte, error) {
	root := template.New("").Funcs(sprig.HermeticTxtFuncMap())
	include := func(name string, data any) (string, error) {
		var out strings.Builder
		err := root.ExecuteTemplate(&out, name, data)
		return out.String(), err
	}
	fail := func(cause string) (string, error) { return "", refusal(cause) }
	if _, err := root.Funcs(template.FuncMap{"include": include, "fail": fail}).ParseFS(templates, "chart/templates/admission/*"); err != nil {
		return nil, err
	}
	stream, err := include("stillpod.admission", input)
	if cause, refused := errors.AsType[refusal](err); refused {
		return nil, cause
	} else if err != nil {
		return nil, err
	}
	return []byte(strings.TrimPrefix(stream, "\n") + "\n"), nil
}

// A refusal is a template's own words, without the trail that led to them.
type refusal string

func (r refusal) Error() string { return string(r) }

// templateInput has the untyped form that Helm gives its templates.
func templateInput(p *policy.Policy, options Options) (map[string]any, error) {
	mode, namespace := "webhook", options.Namespace
	if options.Native {
		mode = "native"
	}
	switch {
	case options.Native && options.Explain:
		return nil, errors.New("explanations come from the server, and native mode has none")
	case namespace == "":
		namespace = "stillpod"
	case len(content.IsDNS1123Label(namespace)) > 0:
		return nil, fmt.Errorf("%q is not a namespace's name", namespace)
	}
	var effective, catalog map[string]any
	effectiveJSON, effectiveErr := p.MarshalJSON()
	err := errors.Join(effectiveErr, json.Unmarshal(effectiveJSON, &effective), yaml.Unmarshal(catalogYAML, &catalog))
	return map[string]any{
		"policy": effective, "catalog": catalog, "mode": mode, "namespace": namespace, "explain": options.Explain, "labels": map[string]any{},
	}, err
}
