package main

import (
	"bytes"
	"embed"
	"errors"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/stillpod/stillpod/validation/policy"
)

//go:embed *.tmpl
var templates embed.FS

// labelOff is the value of the namespace label that selects no profile.
const labelOff = "off"

type view struct {
	// ControlPlane and BreakGlass are the users and the groups of the built-in exemptions.
	ControlPlane, BreakGlass []string
	// Labelled holds each label value that takes a namespace away from the default profile.
	Labelled []string
	Profiles []profileView
	Guards   []string
}

type profileView struct {
	Name              string
	Default           bool
	ChecksUnscheduled bool
	// Enforced holds the guards that deny outside status.
	Enforced []string
}

// FailsClosed has an element for each of the profile's webhook entries.
func (p profileView) FailsClosed() []bool {
	if len(p.Enforced) == 0 {
		return []bool{false}
	}
	return []bool{true, false}
}

// render returns the generated files, by their path in the manifests directory.
func render(loaded *policy.Policy) (map[string][]byte, error) {
	v, err := newView(loaded)
	if err != nil {
		return nil, err
	}
	parsed, err := template.New("").Funcs(template.FuncMap{
		"condition": policy.Condition,
		"indent":    func(width int, s string) string { return strings.ReplaceAll(s, "\n", "\n"+strings.Repeat(" ", width)) },
		"join":      func(separator string, values []string) string { return strings.Join(values, separator) },
	}).ParseFS(templates, "*.tmpl")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range []string{"base/webhooks.yaml", "components/explain/webhook.yaml"} {
		var out bytes.Buffer
		if err := parsed.ExecuteTemplate(&out, path.Base(path.Dir(name))+".tmpl", v); err != nil {
			return nil, err
		}
		files[name] = out.Bytes()
	}
	return files, nil
}

func newView(loaded *policy.Policy) (view, error) {
	v := view{Labelled: []string{labelOff}, Guards: policy.Guards()}
	builtin, err := policy.Load("")
	if err != nil {
		return v, err
	}
	for _, exemption := range builtin.Exemptions() {
		v.BreakGlass = append(v.BreakGlass, exemption.Subjects.Groups...)
		v.ControlPlane = append(v.ControlPlane, exemption.Subjects.Users...)
		for _, account := range exemption.Subjects.ServiceAccounts {
			v.ControlPlane = append(v.ControlPlane, "system:serviceaccount:"+strings.Replace(account, "/", ":", 1))
		}
	}

	for _, name := range loaded.ProfileNames() {
		profile, err := loaded.Profile(name)
		switch {
		case err != nil:
			return v, err
		case name == labelOff:
			return v, errors.New("a profile cannot be named off, since that label value switches stillpod off")
		case name == "upstream":
			continue // The API server has applied the rules already.
		case name != policy.DefaultProfile:
			v.Labelled = append(v.Labelled, name)
		}
		v.Profiles = append(v.Profiles, profileView{
			Name:              name,
			Default:           name == policy.DefaultProfile,
			ChecksUnscheduled: profile.ChecksUnscheduled(),
			Enforced: slices.DeleteFunc(policy.Guards(), func(guard string) bool {
				return profile.Action(guard) != policy.Deny || guard == "node-status"
			}),
		})
	}
	return v, nil
}
