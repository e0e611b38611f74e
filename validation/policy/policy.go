// Package policy decides whether a cluster should accept a pod update. On top of Kubernetes'
// rules it has guards, profiles that give each guard an action, and exemptions.
package policy

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// DefaultProfile applies where neither the caller nor the policy file names one. It denies only what Kubernetes would.
const DefaultProfile = "advise"

//go:embed builtin.yaml presets/*.yaml
var embedded embed.FS

// Policy is a policy file merged with the built-in one. It is safe for concurrent use.
type Policy struct {
	source     document
	profiles   map[string]*Profile
	builtin    builtinExemptions
	exemptions []Exemption // of the presets and the file
	groupWork  groupWork
	excluded   map[string]bool // namespaces
	shipped    shippedPresets
	warnings   []string
}

// Load reads a policy file. An empty path gives the built-in policy.
func Load(path string) (*Policy, error) {
	if path == "" {
		return merge(document{})
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading the policy: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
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
	policy := &Policy{source: source, builtin: newBuiltinExemptions(), excluded: map[string]bool{}, warnings: slices.Clone(source.warnings)}
	if source.BreakGlassGroups != nil {
		policy.builtin.BreakGlass.Subjects.Groups = source.BreakGlassGroups
	}
	for _, namespace := range source.ExcludedNamespaces {
		policy.excluded[namespace] = true
	}
	if policy.shipped, err = loadShippedPresets(); err != nil {
		return nil, err
	}
	for _, use := range source.Presets {
		exemptions, err := use.exemptions()
		if err != nil {
			return nil, err
		}
		policy.addExemptions(exemptions)
	}
	policy.addExemptions(source.Exemptions)
	policy.groupWork = groupWorkOf(policy.exemptions)
	if err := policy.resolveProfiles(builtin.Profiles, source.Profiles); err != nil {
		return nil, err
	}
	if _, err := policy.Profile(""); err != nil {
		return nil, fmt.Errorf("line %d: defaultProfile: %w, or off", source.defaultProfileLine, err)
	}
	return policy, nil
}

// addExemptions skips repeats of earlier files, so that an effective policy loads as itself.
func (p *Policy) addExemptions(exemptions []Exemption) {
	earlier := p.allExemptions()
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

// Profile returns the named profile, or the policy's default one for "". Where the default is
// off, that is upstream, which has no guards.
func (p *Policy) Profile(name string) (*Profile, error) {
	if name == "" && p.source.DefaultProfile == string(Off) {
		name = profileUpstream
	}
	name = cmp.Or(name, p.source.DefaultProfile, DefaultProfile)
	if profile := p.profiles[name]; profile != nil {
		return profile, nil
	}
	return nil, fmt.Errorf("unknown profile %s; choose from %s", text.Quote(name), strings.Join(p.ProfileNames(), ", "))
}

// ProfileForLabel returns the profile of a namespace whose label has this value, or that has none
// for "". Unlike a cluster, it takes a value that names no profile for a mistake.
func (p *Policy) ProfileForLabel(value string) (*Profile, error) {
	if cmp.Or(value, p.source.DefaultProfile) == string(Off) {
		return &Profile{name: string(Off), spec: profileSpec{Rules: Deny}, policy: p}, nil
	}
	return p.Profile(value)
}

// Warnings returns what in the file cannot mean what it says, each with its line.
func (p *Policy) Warnings() []string { return slices.Clone(p.warnings) }

// ProfileNames returns every profile's name, sorted.
func (p *Policy) ProfileNames() []string { return slices.Sorted(maps.Keys(p.profiles)) }

// Exemptions returns the built-in exemptions, then those of the presets, then the file's own.
func (p *Policy) Exemptions() []Exemption {
	var exemptions []Exemption
	for _, exemption := range p.allExemptions() {
		exemptions = append(exemptions, exemption.clone())
	}
	return exemptions
}

// Effective returns a policy file that spells out every profile and exemption in force.
func (p *Policy) Effective() ([]byte, error) { return p.effective().marshal() }

// MarshalJSON is [Policy.Effective] in JSON.
func (p *Policy) MarshalJSON() ([]byte, error) { return json.Marshal(p.effective()) }

func (p *Policy) effective() document {
	effective := document{
		APIVersion:         apiVersion,
		Kind:               kind,
		DefaultProfile:     cmp.Or(p.source.DefaultProfile, DefaultProfile),
		ExcludedNamespaces: slices.Sorted(maps.Keys(p.excluded)),
		LockLabel:          p.source.LockLabel,
		Help:               p.source.Help,
		BreakGlassGroups:   p.source.BreakGlassGroups,
		Profiles:           map[string]profileSpec{},
		Exemptions:         p.allExemptions(),
	}
	for name, profile := range p.profiles {
		effective.Profiles[name] = profile.spec
	}
	return effective
}

// Hash identifies what the admission objects enforce, however the file is laid out. They carry it
// too. Like them, it leaves out exemptions with until.
func (p *Policy) Hash() string {
	// JSON with sorted keys is a form that the chart can arrive at too. Strings and booleans cannot fail to encode.
	var sorted map[string]any
	compiled := p.effective()
	compiled.Exemptions = slices.DeleteFunc(compiled.Exemptions, Exemption.isTemporary)
	inFieldOrder, _ := json.Marshal(compiled)
	_ = json.Unmarshal(inFieldOrder, &sorted)
	canonical, _ := json.Marshal(sorted)
	sum := sha256.Sum256(canonical)
	return hex.EncodeToString(sum[:8])
}

// FileWith returns the policy file that was loaded, with more exemptions. It leaves out comments,
// and exemptions that match nobody.
func (p *Policy) FileWith(exemptions []Exemption) ([]byte, error) {
	return p.FileWithPresets(nil, exemptions)
}

// FileWithPresets is [Policy.FileWith], with more presets too.
func (p *Policy) FileWithPresets(presets []string, exemptions []Exemption) ([]byte, error) {
	extended := p.source
	extended.Presets = slices.Clone(extended.Presets)
	for _, name := range presets {
		extended.Presets = append(extended.Presets, presetUse{Name: name})
	}
	extended.Exemptions = slices.Concat(extended.Exemptions, exemptions)
	return extended.marshal()
}
