package policy

import (
	"path"
	"strings"

	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/policy/internal/guards"
)

// This file is for the compiler of policies and for stillpod's commands. It can change in any release.

// TooLong is the key of a change to a list that is past the limits.
const TooLong = guard.TooLong

// A List is a list of names and patterns from a policy.
type List = glob.List

// ParseList reads the entries of one.
func ParseList(entries []string) List { return glob.Parse(entries) }

// Limits returns those on pods and callers, by the names that the CEL has for them.
func Limits() map[string]int { return limit.ByName() }

// A Guard describes one. Its fields are those of the guard's own file.
type Guard struct {
	Name string
	// Resources are those, such as pods/status, whose updates it has to see.
	Resources                                        []string
	AllKeys, KeysOfOthers, LabelKeys, AnnotationKeys []string
	NeedsFrozenKeys                                  bool
	Remedy                                           string
}

// Catalog describes every guard, in the order of their findings.
func Catalog() (catalog []Guard) {
	for _, g := range guards.All() {
		entry := Guard{g.Name, nil, g.AllKeys, g.KeysOfOthers, g.LabelKeys, g.AnnotationKeys, g.NeedsFrozenKeys, g.Remedy}
		for _, subresource := range g.On {
			entry.Resources = append(entry.Resources, path.Join("pods", string(subresource)))
		}
		catalog = append(catalog, entry)
	}
	return catalog
}

// ControlPlaneUsers returns the names of those who pass under every policy.
func ControlPlaneUsers() []string {
	subjects := newBuiltinExemptions().ControlPlane.Subjects
	for _, account := range subjects.ServiceAccounts {
		subjects.Users = append(subjects.Users, "system:serviceaccount:"+strings.Replace(account, "/", ":", 1))
	}
	return subjects.Users
}
