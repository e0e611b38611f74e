package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/policy/guards"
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
	APIVersion         string                 `json:"apiVersion" yaml:"apiVersion"`
	Kind               string                 `json:"kind" yaml:"kind"`
	DefaultProfile     string                 `json:"defaultProfile,omitempty" yaml:"defaultProfile,omitempty"`
	ExcludedNamespaces []string               `json:"excludedNamespaces,omitempty" yaml:"excludedNamespaces,omitempty,flow"`
	LockLabel          bool                   `json:"lockLabel,omitempty" yaml:"lockLabel,omitempty"`
	Help               string                 `json:"help,omitempty" yaml:"help,omitempty"`
	BreakGlassGroups   []string               `json:"breakGlassGroups,omitempty" yaml:"breakGlassGroups,omitempty,flow"`
	Profiles           map[string]profileSpec `json:"profiles,omitempty" yaml:"profiles,omitempty"`
	Presets            []presetUse            `json:"-" yaml:"presets,omitempty"`
	Exemptions         []Exemption            `json:"exemptions,omitempty" yaml:"exemptions,omitempty"`

	defaultProfileLine int
	warnings           []string
}

type profileSpec struct {
	Extends     string            `json:"extends,omitempty" yaml:"extends,omitempty"`
	Rules       Action            `json:"rules,omitempty" yaml:"rules,omitempty"`
	Unscheduled string            `json:"unscheduled,omitempty" yaml:"unscheduled,omitempty"`
	Guards      map[string]Action `json:"guards,omitempty" yaml:"guards,omitempty"`
	Frozen      frozenSpec        `json:"frozen,omitempty" yaml:"frozen,omitempty,flow"`

	line, frozenLine int // of extends, and of frozen
}

// frozenSpec inherits a list that is left out. An empty one freezes nothing.
type frozenSpec struct {
	Labels      *[]string `json:"labels,omitempty" yaml:"labels,omitempty"`
	Annotations *[]string `json:"annotations,omitempty" yaml:"annotations,omitempty"`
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
	top := node{Node: root, reading: &reading{guards: guards.All()}}
	top.fields(map[string]func(node){
		"apiVersion":         func(n node) { d.APIVersion = n.oneOf("apiVersion", apiVersion) },
		"kind":               func(n node) { d.Kind = n.oneOf("kind", kind) },
		"profiles":           func(n node) { d.Profiles = readProfiles(n) },
		"defaultProfile":     func(n node) { d.DefaultProfile, d.defaultProfileLine = n.textOrOff(), n.Line },
		"excludedNamespaces": func(n node) { d.ExcludedNamespaces = n.list(readNamespace) },
		"lockLabel":          func(n node) { d.LockLabel = n.boolean() },
		"help":               func(n node) { d.Help = readHelp(n) },
		"breakGlassGroups":   func(n node) { d.BreakGlassGroups = readBreakGlassGroups(n) },
		"presets": func(n node) {
			n.items(func(n node) { d.Presets = append(d.Presets, readPresetUse(n)) })
		},
		"exemptions": func(n node) { d.Exemptions = readExemptions(n) },
	})
	if d.APIVersion == "" || d.Kind == "" {
		top.fail("needs apiVersion: " + apiVersion + " and kind: " + kind)
	}
	d.warnings = top.reading.warnings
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

func readHelp(n node) string {
	const maxHelp = 200 // so that it fits in a warning
	help := strings.TrimSpace(n.text())
	if utf8.RuneCountInString(help) > maxHelp || strings.ContainsFunc(help, unicode.IsControl) {
		n.fail("must be one line of at most 200 characters")
	}
	return help
}

func readBreakGlassGroups(n node) []string {
	return n.nonEmptyList(func(n node) string {
		if strings.Contains(n.name(), "*") {
			n.fail("must be a group's whole name; patterns do not work here")
		} else if isEveryonesGroup(n.name()) {
			n.warn("switches every guard off for all of " + n.name())
		}
		return n.name()
	}, "to keep stillpod:break-glass")
}

func readProfiles(n node) map[string]profileSpec {
	profiles := map[string]profileSpec{}
	n.entries(func(key, value node) {
		name := key.text()
		// The name becomes a URL segment, a label value and part of a webhook's name.
		if len(content.IsDNS1123Label(name)) > 0 {
			key.fail("profile name " + text.Quote(name) + " must be at most 63 lower-case letters, digits and inner dashes")
		}
		if name == string(Off) {
			key.warn("no namespace can have a profile named off, since that label value switches stillpod off; rename it")
		}
		var spec profileSpec
		value.fields(map[string]func(node){
			"extends":     func(n node) { spec.Extends, spec.line = n.text(), n.Line },
			"rules":       func(n node) { spec.Rules = readAction(n) },
			"unscheduled": func(n node) { spec.Unscheduled = n.oneOf("value", unscheduledAllow, unscheduledCheck) },
			"guards": func(n node) {
				spec.Guards = map[string]Action{}
				n.entries(func(key, value node) { spec.Guards[key.guardName()] = readAction(value) })
			},
			"frozen": func(n node) {
				spec.frozenLine = n.Line
				keys := func(n node) *[]string { return new(append([]string{}, n.list(node.name)...)) }
				n.fields(map[string]func(node){
					"labels":      func(n node) { spec.Frozen.Labels = keys(n) },
					"annotations": func(n node) { spec.Frozen.Annotations = keys(n) },
				})
			},
		})
		if name == profileUpstream && (spec.Extends != "" || slices.ContainsFunc(slices.Collect(maps.Values(spec.Guards)), func(a Action) bool { return a != Off })) {
			key.warn("upstream is meant to be Kubernetes' rules alone, and no other profile gets these guards; put them in advise, protect, strict or a profile of your own")
		}
		profiles[name] = spec
	})
	return profiles
}

func readAction(n node) Action {
	if n.textOrOff() == string(Off) {
		return Off
	}
	return Action(n.oneOf("action", string(Deny), string(Warn), string(Audit), string(Off)))
}
