package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/stillpod/stillpod/validation/policy"
)

// catalog is policy.Catalog with the CEL added.
type catalog struct {
	Builtin    json.RawMessage             `json:"builtin"`
	Exemptions map[string]policy.Exemption `json:"exemptions"`
	Presets    json.RawMessage             `json:"presets"`
	Limits     map[string]int              `json:"limits"`
	Advice     json.RawMessage             `json:"advice"`
	TooLong    string                      `json:"tooLong"`
	Guards     []guard                     `json:"guards"`

	ExemptionKeys map[string]exemptionKey `json:"exemptionKeys"`
	// Pieces holds the definitions that are exported.
	Pieces map[string]string `json:"pieces"`
}

// A guard's CEL needs to be right only about updates that Kubernetes has accepted. The API server
// stops at the first of Hint, Changed and Keys that rules the guard out.
type guard struct {
	Name            string   `json:"name"`
	Resources       []string `json:"resources"`
	AllKeys         []string `json:"allKeys,omitempty"`
	KeysOfOthers    []string `json:"keysOfOthers,omitempty"`
	MatchSteps      int      `json:"matchSteps"`
	NeedsFrozenKeys bool     `json:"needsFrozenKeys,omitempty"`
	Remedy          string   `json:"remedy"`
	DeniedRemedy    string   `json:"deniedRemedy,omitempty"`

	// Hint is a quick test that runs on every routine update, once for all the guards that share it.
	Hint string `json:"hint"`
	// Changed, if there is one, is a closer test. Like Hint it has no loop.
	Changed string `json:"changed"`
	// Keys is the list of keys that the guard fires on.
	Keys string `json:"keys"`
	// Subject words one of them, for native mode. It has it as key, and cut short as shownKey.
	Subject string `json:"subject"`
}

// An exemptionKey is one row of the table that the chart compiles an exemption by.
type exemptionKey struct {
	// An exemption applies if, in each clause that it has keys of, one of them holds. A key that is
	// no condition has an empty clause.
	Clause string `json:"clause"`
	// Holds is the test for a key that is true or false.
	Holds string `json:"holds,omitempty"`
	// Mark is an entry that the key adds to what the exemption lifts.
	Mark string `json:"mark,omitempty"`
	// ServerOnly leaves an exemption with this key out of the CEL.
	ServerOnly bool `json:"serverOnly,omitempty"`
	// Listed and Matched are those for a list's NAMES, and for its patterns as a REGEX. With
	// HasText the patterns are tried on lines, and it is for one that is a single piece of TEXT.
	Listed  string `json:"listed,omitempty"`
	Matched string `json:"matched,omitempty"`
	HasText string `json:"hasText,omitempty"`
	// Scope binds what those need, around a BODY.
	Scope string `json:"scope,omitempty"`
	// These give the most that the key can cost. A pass is four characters of a regular expression.
	ScopeSteps   int64 `json:"scopeSteps"`
	StepsPerName int64 `json:"stepsPerName"`
	StepsPerPass int64 `json:"stepsPerPass"`
	LeastSteps   int64 `json:"leastSteps"`
}

func rowDefinitions() []string {
	return []string{"clause", "holds", "mark", "serverOnly", "listed", "matched", "hasText", "scope", "scopeSteps", "stepsPerName", "stepsPerPass", "leastSteps"}
}

// build compiles the sources, which are the directory validation/policy.
func build(sources fs.FS) (built catalog, err error) {
	c, err := newCompiler()
	fromGo, goErr := policy.Catalog()
	if err := errors.Join(err, goErr, json.Unmarshal(fromGo, &built)); err != nil {
		return built, err
	}
	read := func(file string) definitions {
		all, err := readDefinitions(sources, file)
		c.fail(err)
		return all
	}
	glob := func(pattern string) []string {
		files, _ := fs.Glob(sources, pattern) // The patterns are well formed.
		return files
	}

	shared, rows := built.constants(c), map[string]definitions{}
	for _, file := range glob("cel/*.cel") {
		shared = c.with(shared, read(file))
	}
	for _, file := range glob("cel/keys/*.cel") {
		row := definitions{}
		for name, d := range read(file) {
			if slices.Contains(rowDefinitions(), name) {
				row[name] = d
			} else {
				c.fail(shared.add(name, d))
			}
		}
		rows[strings.TrimSuffix(path.Base(file), ".cel")] = row
	}
	if c.err != nil {
		return built, c.err
	}

	built.Pieces, built.ExemptionKeys = map[string]string{}, map[string]exemptionKey{}
	for name, d := range shared {
		if d.exported {
			built.Pieces[name] = c.piece(shared, name, cel.DynType)
		}
	}
	for key, row := range rows {
		if row["clause"].body == nil {
			c.fail(errors.New("cel/keys/" + key + ".cel must define clause"))
		}
		all := c.with(shared, row)
		test := func(name string) string { return c.piece(all, name, cel.BoolType) }
		steps := func(name string) int64 { return constant[int64](c, all, name) }
		built.ExemptionKeys[key] = exemptionKey{
			Clause: constant[string](c, all, "clause"), Mark: constant[string](c, all, "mark"), ServerOnly: constant[bool](c, all, "serverOnly"),
			Holds: test("holds"), Listed: test("listed"), Matched: test("matched"), HasText: test("hasText"), Scope: c.piece(all, "scope", cel.DynType),
			ScopeSteps: steps("scopeSteps"), StepsPerName: max(1, steps("stepsPerName")), StepsPerPass: steps("stepsPerPass"), LeastSteps: steps("leastSteps"),
		}
	}
	for i := range built.Guards {
		g := &built.Guards[i]
		file := "guards/" + g.Name + ".cel"
		all := c.with(shared, read(file))
		define(c, all, "allKeys", g.AllKeys)
		define(c, all, "keysOfOthers", g.KeysOfOthers)
		g.Hint, g.Changed = c.piece(all, "hint", cel.BoolType), c.piece(all, "changed", cel.BoolType)
		g.Keys, g.Subject = c.piece(all, "keys", cel.ListType(cel.DynType)), c.piece(all, "subject", cel.StringType)
		if g.Hint == "" || g.Keys == "" || g.Subject == "" {
			c.fail(errors.New(file + " must define hint, keys and subject"))
		}
	}
	return built, c.err
}

// constants are the facts that the CEL takes from the Go.
func (built catalog) constants(c *compiler) definitions {
	all, matchSteps := definitions{}, map[string]int{}
	for name, value := range built.Limits {
		define(c, all, "limit."+name, value)
	}
	for _, g := range built.Guards {
		matchSteps[g.Name] = g.MatchSteps
	}
	controlPlane := built.Exemptions["controlPlane"].Subjects
	users := slices.Clone(controlPlane.Users)
	for _, account := range controlPlane.ServiceAccounts {
		users = append(users, "system:serviceaccount:"+strings.Replace(account, "/", ":", 1))
	}
	define(c, all, "controlPlaneUsers", users)
	define(c, all, "matchSteps", matchSteps)
	define(c, all, "tooLong", built.TooLong)
	return all
}

// conditions returns what policy.Condition gives for each guard.
func (built catalog) conditions() map[string]string {
	nothingFrozen := strings.NewReplacer("<FREEZES_LABELS>", "false", "<FREEZES_ANNOTATIONS>", "false", "<FROZEN_LABELS>", "{}", "<FROZEN_ANNOTATIONS>", "{}")
	conditions := map[string]string{}
	for _, g := range built.Guards {
		conditions[g.Name] = nothingFrozen.Replace("(" + cmp.Or(g.Changed, g.Hint) + ") &&\n" + strings.Replace(built.Pieces["guardFires"], "<KEYS>", g.Keys, 1))
	}
	return conditions
}
