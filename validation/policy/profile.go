package policy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Action is what a profile does about a finding.
type Action string

// The actions of a profile.
const (
	Deny  Action = "deny"
	Warn  Action = "warn"  // allow, with a warning
	Audit Action = "audit" // allow, with only an audit annotation and a log line
	Off   Action = "off"
)

// Exempt is the action of a finding that an exemption lifted.
const Exempt Action = "exempt"

const (
	unscheduledAllow = "allow"
	unscheduledCheck = "check"
)

// Profile gives the rules and each guard an action.
type Profile struct {
	name       string
	spec       profileSpec // with nothing left to inherit
	guards     []guard     // those that are not off
	exemptions []Exemption
}

// Name returns the name under which the profile is served.
func (p *Profile) Name() string { return p.name }

// Action returns what the profile does when the named guard fires.
func (p *Profile) Action(guard string) Action { return cmp.Or(p.spec.Guards[guard], Off) }

// ChecksUnscheduled reports whether pods with no node are judged like any other.
func (p *Profile) ChecksUnscheduled() bool { return p.spec.Unscheduled == unscheduledCheck }

func resolveProfiles(builtin, custom map[string]profileSpec, exemptions []Exemption) (map[string]*Profile, error) {
	r := resolver{builtin: builtin, custom: custom, resolved: map[string]profileSpec{}}
	profiles := map[string]*Profile{}
	for _, name := range r.names() {
		spec, err := r.resolve(name, nil)
		if err != nil {
			return nil, err
		}
		active := slices.DeleteFunc(allGuards(), func(g guard) bool { return spec.Guards[g.name] == Off })
		profiles[name] = &Profile{name: name, spec: spec, guards: active, exemptions: exemptions}
	}
	return profiles, nil
}

type resolver struct{ builtin, custom, resolved map[string]profileSpec }

func (r resolver) names() []string {
	all := maps.Clone(r.builtin)
	maps.Copy(all, r.custom)
	return slices.Sorted(maps.Keys(all))
}

// resolve lays a profile over the one it extends. Without extends, that is the built-in
// profile of the same name or else the default one.
func (r resolver) resolve(name string, waiting []string) (profileSpec, error) {
	if spec, done := r.resolved[name]; done {
		return spec, nil
	}
	own := r.custom[name]
	if slices.Contains(waiting, name) {
		return profileSpec{}, fmt.Errorf("line %d: profiles.%s.extends: cycle %s -> %s; one of them must extend a profile outside it",
			own.line, name, strings.Join(waiting[slices.Index(waiting, name):], " -> "), name)
	}

	base, isBuiltin := r.builtin[name]
	if own.Extends != "" || !isBuiltin {
		parent := cmp.Or(own.Extends, DefaultProfile)
		_, parentBuiltin := r.builtin[parent]
		if _, parentCustom := r.custom[parent]; !parentBuiltin && !parentCustom {
			return profileSpec{}, fmt.Errorf("line %d: profiles.%s.extends: unknown profile %s; choose from %s",
				own.line, name, text.Quote(parent), strings.Join(r.names(), ", "))
		}
		var err error
		if base, err = r.resolve(parent, append(waiting, name)); err != nil {
			return profileSpec{}, err
		}
	}

	spec := profileSpec{
		Rules:       cmp.Or(own.Rules, base.Rules),
		Unscheduled: cmp.Or(own.Unscheduled, base.Unscheduled),
		Guards:      map[string]Action{},
	}
	for _, guard := range Guards() {
		spec.Guards[guard] = cmp.Or(own.Guards[guard], base.Guards[guard], Off)
	}
	r.resolved[name] = spec
	return spec, nil
}
