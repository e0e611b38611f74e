// Package policytest runs the cases of a PolicyTest file against a policy, with no cluster.
package policytest

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/cmd/internal/podfile"
	"github.com/stillpod/stillpod/validation/policy"
)

type file struct {
	APIVersion string     `json:"apiVersion"`
	Kind       string     `json:"kind"`
	Policy     paths      `json:"policy"`
	Cases      []testCase `json:"cases"`
}

// paths is one path, or a list of them.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(p))
}

// A Runner runs files. Those that name the same policy share the count of its unused exemptions.
type Runner struct {
	// Policy, if set, takes the place of each file's own.
	Policy []string
	// OwnNamespace is stillpod's.
	OwnNamespace string
	Load         func(paths []string) (*policy.Policy, error)
	Stdin        io.Reader

	policies []*policyInUse
}

type policyInUse struct {
	*policy.Policy
	path      string
	decisions []policy.Decision
}

// Run returns an error, and no report, if any file is bad input.
func (r *Runner) Run(paths []string) (Report, error) {
	report := Report{Cases: []Result{}, Unused: []Unused{}}
	for _, path := range paths {
		documents, err := podfile.ReadDocuments(path, r.Stdin)
		if err == nil && len(documents) == 0 {
			err = errors.New("the file is empty")
		}
		for i := 0; i < len(documents) && err == nil; i++ {
			err = r.runDocument(path, documents[i], &report)
		}
		if err != nil {
			return Report{}, fmt.Errorf("%s: %w", path, err)
		}
	}
	for _, p := range r.policies {
		for _, exemption := range p.Unused(p.decisions) {
			report.Unused = append(report.Unused, Unused{p.path, exemption.Reason})
		}
	}
	return report, nil
}

func (r *Runner) runDocument(path string, document podfile.Document, report *Report) error {
	var f file
	var head metav1.TypeMeta
	_ = json.Unmarshal(document.JSON, &head) // The next line finds any fault.
	err := podfile.DecodeStrictly(document, "", document.JSON, &f)
	switch {
	case err == nil && (f.APIVersion != "stillpod.dev/v1" || f.Kind != "PolicyTest"), head.Kind == "Policy":
		return fmt.Errorf("line %d: needs apiVersion: stillpod.dev/v1 and kind: PolicyTest", document.Line("/kind"))
	case err != nil:
		return err
	case len(f.Cases) == 0:
		return fmt.Errorf("line %d: has no cases", document.Line("/cases"))
	case len(f.Policy)+len(r.Policy) == 0:
		return fmt.Errorf("line %d: names no policy; give the key policy, or --policy", document.Line(""))
	}
	files := r.Policy
	if len(files) == 0 {
		for _, named := range f.Policy {
			files = append(files, beside(path, named))
		}
	}
	p, err := r.policyOf(files)
	if err != nil {
		return err
	}
	for i, c := range f.Cases {
		c.place = place{path, document, jsontext.Pointer("/cases/" + strconv.Itoa(i))}
		decision, excluded, err := c.decide(p.Policy, r.OwnNamespace)
		if err != nil {
			return err
		}
		p.decisions = append(p.decisions, decision)
		report.add(c, decision, excluded)
	}
	return nil
}

func (r *Runner) policyOf(files []string) (*policyInUse, error) {
	path := strings.Join(files, ", ")
	if i := slices.IndexFunc(r.policies, func(p *policyInUse) bool { return p.path == path }); i >= 0 {
		return r.policies[i], nil
	}
	loaded, err := r.Load(files)
	if err != nil {
		return nil, err
	}
	r.policies = append(r.policies, &policyInUse{Policy: loaded, path: path})
	return r.policies[len(r.policies)-1], nil
}

// beside resolves a path that a file gives.
func beside(file, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(file), path)
}

// A place is where a case stands in its file.
type place struct {
	path     string
	document podfile.Document
	pointer  jsontext.Pointer
}

func (p place) errorAt(key, problem string) error {
	return fmt.Errorf("line %d: %s: %s", p.document.Line(p.pointer+"/"+jsontext.Pointer(key)), key, problem)
}
