package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/stillpod/stillpod/validation/internal/text"
)

const (
	apiVersion = "stillpod.dev/v1"
	kind       = "Policy"

	// maxFileBytes is all that a ConfigMap holds.
	maxFileBytes = 1 << 20
)

// document is a policy file. The tags are for writing; parseDocument does the reading, so that
// every error has a line.
type document struct {
	APIVersion string                 `yaml:"apiVersion"`
	Kind       string                 `yaml:"kind"`
	Profiles   map[string]profileSpec `yaml:"profiles,omitempty"`
	Presets    []string               `yaml:"presets,omitempty"`
	Exemptions []Exemption            `yaml:"exemptions,omitempty"`
}

type profileSpec struct {
	Extends     string            `yaml:"extends,omitempty"`
	Rules       Action            `yaml:"rules,omitempty"`
	Unscheduled string            `yaml:"unscheduled,omitempty"`
	Guards      map[string]Action `yaml:"guards,omitempty"`

	line int // of extends
}

func (d document) marshal() ([]byte, error) {
	d.APIVersion, d.Kind = apiVersion, kind
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(d), encoder.Close())
	return out.Bytes(), err
}

func parseDocument(data []byte) (document, error) {
	if len(data) > maxFileBytes {
		return document{}, errors.New("a policy file may be at most 1 MiB")
	}
	root, err := onlyDocument(data)
	if err != nil {
		return document{}, err
	}

	var d document
	top := node{Node: root, reading: &reading{}}
	top.fields(map[string]func(node){
		"apiVersion": func(n node) { d.APIVersion = n.oneOf("apiVersion", apiVersion) },
		"kind":       func(n node) { d.Kind = n.oneOf("kind", kind) },
		"profiles":   func(n node) { d.Profiles = readProfiles(n) },
		"presets": func(n node) {
			n.items(func(n node) { d.Presets = append(d.Presets, n.oneOf("preset", presetNames()...)) })
		},
		"exemptions": func(n node) {
			n.items(func(n node) { d.Exemptions = append(d.Exemptions, readExemption(n)) })
		},
	})
	if d.APIVersion == "" || d.Kind == "" {
		top.fail("needs apiVersion: " + apiVersion + " and kind: " + kind)
	}
	return d, top.reading.err
}

// onlyDocument skips the empty documents that a stray --- makes.
func onlyDocument(data []byte) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("the file is empty; a policy needs apiVersion: " + apiVersion + " and kind: " + kind)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case isNull(next.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document; a policy file holds one", next.Content[0].Line)
		default:
			root = next.Content[0]
		}
	}
}

func readProfiles(n node) map[string]profileSpec {
	profiles := map[string]profileSpec{}
	n.entries(func(key, value node) {
		name := key.text()
		// The name becomes a URL segment, a label value and part of a webhook's name.
		if len(content.IsDNS1123Label(name)) > 0 {
			key.fail("profile name " + text.Quote(name) + " must be at most 63 lower-case letters, digits and inner dashes")
		}
		var spec profileSpec
		value.fields(map[string]func(node){
			"extends":     func(n node) { spec.Extends, spec.line = n.text(), n.Line },
			"rules":       func(n node) { spec.Rules = readAction(n) },
			"unscheduled": func(n node) { spec.Unscheduled = n.oneOf("value", unscheduledAllow, unscheduledCheck) },
			"guards": func(n node) {
				spec.Guards = map[string]Action{}
				n.entries(func(key, value node) { spec.Guards[key.oneOf("guard", Guards()...)] = readAction(value) })
			},
		})
		profiles[name] = spec
	})
	return profiles
}

func readAction(n node) Action {
	// Tools that speak YAML 1.1 read a bare off as a boolean, and write it back as false.
	if n.ShortTag() == "!!bool" && strings.EqualFold(n.Value, "false") {
		return Off
	}
	return Action(n.oneOf("action", string(Deny), string(Warn), string(Audit), string(Off)))
}

func readExemption(n node) Exemption {
	var e Exemption
	// An empty list would read as "none" but act as "all".
	narrowing := func(n node, read func(node) string) []string {
		values := n.list(read)
		if len(values) == 0 {
			n.fail("is empty; list at least one, or leave the key out to mean all")
		}
		return values
	}
	n.fields(map[string]func(node){
		"reason":     func(n node) { e.Reason = strings.TrimSpace(n.text()) },
		"subjects":   func(n node) { e.Subjects = readSubjects(n) },
		"namespaces": func(n node) { e.Namespaces = narrowing(n, node.name) },
		"guards":     func(n node) { e.Guards = narrowing(n, func(n node) string { return n.oneOf("guard", Guards()...) }) },
		"match":      func(n node) { e.Match = narrowing(n, node.text) },
	})
	if e.Reason == "" {
		n.fail("needs a reason, which is recorded with each use")
	}
	if !e.Subjects.named() && !e.Subjects.Self && !e.Subjects.OwnNode {
		n.fail("needs subjects; choose from users, groups, serviceAccounts, self, ownNode")
	}
	return e
}

func readSubjects(n node) Subjects {
	var s Subjects
	serviceAccount := func(n node) string {
		account := n.text()
		if namespace, name, _ := strings.Cut(account, "/"); namespace == "" || name == "" || strings.ContainsAny(name, "/:") {
			n.fail("service account " + text.Quote(account) + " must be written namespace/name")
		}
		return account
	}
	n.fields(map[string]func(node){
		"users":           func(n node) { s.Users = n.list(node.name) },
		"groups":          func(n node) { s.Groups = n.list(node.name) },
		"serviceAccounts": func(n node) { s.ServiceAccounts = n.list(serviceAccount) },
		"self":            func(n node) { s.Self = n.boolean() },
		"ownNode":         func(n node) { s.OwnNode = n.boolean() },
	})
	return s
}
