package policy

import (
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
	"path"

	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/policy/guards"
)

type catalog struct {
	Guards     []catalogGuard         `json:"guards"`
	Builtin    document               `json:"builtin"`
	Exemptions builtinExemptions      `json:"exemptions"`
	Presets    map[string][]Exemption `json:"presets"`
	Limits     map[string]int         `json:"limits"`
	Advice     map[string]string      `json:"advice"`
	TooLong    string                 `json:"tooLong"`
}

type catalogGuard struct {
	Name            string   `json:"name"`
	Resources       []string `json:"resources"`
	Reads           []string `json:"reads"`
	AllKeys         []string `json:"allKeys,omitempty"`
	KeysOfOthers    []string `json:"keysOfOthers,omitempty"`
	MatchSteps      int      `json:"matchSteps"`
	NeedsFrozenKeys bool     `json:"needsFrozenKeys,omitempty"`
	Remedy          string   `json:"remedy"`
	DeniedRemedy    string   `json:"deniedRemedy,omitempty"`
}

// Catalog returns, as JSON, what is built in: the guards, the profiles, the exemptions, the presets
// and the limits. The chart is made from it. Its layout can change in any release.
func Catalog() ([]byte, error) {
	builtin, err := parseEmbedded("builtin.yaml")
	c := catalog{Builtin: builtin, Exemptions: newBuiltinExemptions(), Presets: map[string][]Exemption{}, Limits: limit.ByName(), TooLong: guard.TooLong}
	c.Advice = map[string]string{"account": adviceForAccount, "ownToken": adviceForOwnToken}
	for _, name := range presetNames() {
		exemptions, presetErr := presetExemptions(name)
		c.Presets[name], err = exemptions, errors.Join(err, presetErr)
	}
	for _, g := range guards.All() {
		entry := catalogGuard{g.Name, nil, g.Reads, g.AllKeys, g.KeysOfOthers, matchSteps(&g), g.NeedsFrozenKeys, g.Remedy, g.DeniedRemedy}
		maps.Copy(c.Limits, g.Limits)
		for _, subresource := range g.On {
			entry.Resources = append(entry.Resources, path.Join("pods", string(subresource)))
		}
		c.Guards = append(c.Guards, entry)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(c)
}

// conditions is written by "make manifests".
//
//go:embed conditions.json
var conditions []byte

// Condition returns a CEL expression for a validating webhook's matchConditions. It is true of
// exactly the accepted updates that the named guard fires on, in a profile that freezes nothing.
//
// Deprecated: it knows no profile and no exemption. The package manifests compiles a whole policy.
func Condition(name string) string {
	var byGuard map[string]string
	_ = json.Unmarshal(conditions, &byGuard) // A test reads each.
	return byGuard[name]
}
