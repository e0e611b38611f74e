package draft

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/rbac"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/scan"
)

// An account is a service account that may write pods, with the changes that the scan can tie to it.
type account struct {
	*rbac.Writer
	Subject, Where, Guards, Keys names
	podCount
}

type accounts struct {
	// Accounts has the first of those that no preset is switched on for. MoreAccounts counts the rest.
	Accounts     []*account
	MoreAccounts int

	withPreset []string
	bound      []*account
	// suspects has the one account, if there is one, that a manager in a namespace can be.
	suspects map[[2]string]*account
}

func (d *Draft) addBound(bound []*rbac.Writer) {
	d.suspects = map[[2]string]*account{}
	for _, w := range bound {
		if w.IsGroup {
			d.Groups.add(w.Name)
			continue
		}
		a := &account{Writer: w}
		a.Subject.add(w.Name)
		for _, namespace := range sets.List(w.Namespaces) {
			a.Where.add(namespace)
		}
		switch d.bound = append(d.bound, a); {
		case slices.Contains(d.withPreset, w.Name):
		case len(d.Accounts) < mostWriters:
			d.Accounts = append(d.Accounts, a)
		default:
			d.MoreAccounts++
		}
	}
}

// tie reports whether a finding is now listed under an account.
func (all *accounts) tie(f scan.Finding) bool {
	if f.Manager == "" || f.Guard == "unknown" || isByHand(f.Manager) {
		return false
	}
	where := [2]string{f.Namespace, f.Manager}
	a, known := all.suspects[where]
	if !known {
		a = all.suspect(f.Namespace, f.Manager)
		all.suspects[where] = a
	}
	if !slices.Contains(all.Accounts, a) {
		return false
	}
	a.addPod(f.Namespace, f.Pod)
	if a.Guards.add(f.Guard); f.Key != "" {
		a.Keys.add(f.Key)
	}
	return true
}

// suspect goes by who may write in the namespace and, among several, by whose name ends in the manager's.
func (all *accounts) suspect(namespace, manager string) *account {
	able := slices.DeleteFunc(slices.Clone(all.bound), func(a *account) bool { return !a.MayWriteIn(namespace) })
	if len(able) > 1 {
		able = slices.DeleteFunc(able, func(a *account) bool { return !strings.HasSuffix(a.Name, manager) })
	}
	if len(able) != 1 {
		return nil
	}
	return able[0]
}
