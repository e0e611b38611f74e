// Package policy decides whether a cluster should accept a pod update. On top of Kubernetes'
// rules it has guards, profiles that give each guard an action, and exemptions.
package policy

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// DefaultProfile applies where none is named. It denies only what Kubernetes would.
const DefaultProfile = "advise"

//go:embed builtin.yaml presets/*.yaml
var embedded embed.FS

// Policy is a policy file merged with the built-in one. It is safe for concurrent use.
type Policy struct {
	source     document
	profiles   map[string]*Profile
	exemptions []Exemption
}

// Load reads a policy file. An empty path gives the built-in policy.
func Load(path string) (*Policy, error) {
	if path == "" {
		return merge(document{})
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	policy, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return policy, nil
}

// Parse reads the contents of a policy file. An error gives the place and the valid choices.
func Parse(data []byte) (*Policy, error) {
	source, err := parseDocument(data)
	if err != nil {
		return nil, err
	}
	return merge(source)
}

func merge(source document) (*Policy, error) {
	builtin, err := parseEmbedded("builtin.yaml")
	if err != nil {
		return nil, err
	}
	policy := &Policy{source: source, exemptions: builtin.Exemptions}
	for _, name := range source.Presets {
		preset, err := parseEmbedded("presets/" + name + ".yaml")
		if err != nil {
			return nil, err
		}
		policy.addExemptions(preset.Exemptions)
	}
	policy.addExemptions(source.Exemptions)
	if policy.profiles, err = resolveProfiles(builtin.Profiles, source.Profiles, policy.exemptions); err != nil {
		return nil, err
	}
	return policy, nil
}

// addExemptions skips repeats of earlier files, so that an effective policy loads as itself.
func (p *Policy) addExemptions(exemptions []Exemption) {
	earlier := p.exemptions
	for _, exemption := range exemptions {
		if !slices.ContainsFunc(earlier, func(other Exemption) bool { return reflect.DeepEqual(exemption, other) }) {
			p.exemptions = append(p.exemptions, exemption)
		}
	}
}

func parseEmbedded(name string) (document, error) {
	data, err := embedded.ReadFile(name)
	if err != nil {
		return document{}, err
	}
	return parseDocument(data)
}

func presetNames() []string {
	files, _ := embedded.ReadDir("presets") // The build fails if it is missing.
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// Profile returns the named profile, or the default one for "".
func (p *Policy) Profile(name string) (*Profile, error) {
	if profile := p.profiles[cmp.Or(name, DefaultProfile)]; profile != nil {
		return profile, nil
	}
	return nil, fmt.Errorf("unknown profile %s; choose from %s", text.Quote(name), strings.Join(p.ProfileNames(), ", "))
}

// ProfileNames returns every profile's name, sorted.
func (p *Policy) ProfileNames() []string { return slices.Sorted(maps.Keys(p.profiles)) }

// Exemptions returns the built-in exemptions, then those of the presets, then the file's own.
func (p *Policy) Exemptions() []Exemption { return slices.Clone(p.exemptions) }

// Effective returns a policy file that spells out every profile and exemption in force.
func (p *Policy) Effective() ([]byte, error) {
	effective := document{Profiles: map[string]profileSpec{}, Exemptions: p.exemptions}
	for name, profile := range p.profiles {
		effective.Profiles[name] = profile.spec
	}
	return effective.marshal()
}

// FileWith returns the policy file that was loaded, less its comments, with more exemptions.
func (p *Policy) FileWith(exemptions []Exemption) ([]byte, error) {
	extended := p.source
	extended.Exemptions = slices.Concat(extended.Exemptions, exemptions)
	return extended.marshal()
}
