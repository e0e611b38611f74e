package draft

import (
	"maps"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/rbac"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/scan"
	"github.com/stillpod/stillpod/validation/policy"
)

// A preset is a shipped one, with what the cluster shows of its tool.
type preset struct {
	Name       string
	exemptions []policy.Exemption
	// AtHome has its accounts that are where it expects them, and are bound to write pods.
	AtHome names
	// Elsewhere has accounts that share a name with one of its own, and that a tenant could have made.
	Elsewhere  names
	LookAlikes int
	// OwnTokens has the accounts of pods on which its keys were changed, for a preset that trusts a pod's own token.
	OwnTokens names
	podCount
}

func shippedPresets() (presets []*preset) {
	shipped := policy.Presets()
	for _, name := range slices.Sorted(maps.Keys(shipped)) {
		presets = append(presets, &preset{Name: name, exemptions: shipped[name]})
	}
	return presets
}

// addAccount never takes a pattern such as */vc-* for a tool's home, since any tenant can match it.
// bound is nil if no role is known to let the account write pods.
func (d *Draft) addAccount(account *corev1.ServiceAccount, bound *rbac.Writer) {
	if bound == nil && d.Gaps == nil {
		return
	}
	name := account.Namespace + "/" + account.Name
	// Tenants can often make accounts and bindings in default.
	isTrusted := bound != nil && (bound.Everywhere || account.Namespace != corev1.NamespaceDefault)
	hasItsName := func(own string) bool {
		matches, _ := path.Match(path.Base(own), account.Name) // A preset's only pattern is the star.
		return matches
	}
	for _, p := range d.Presets {
		// The exemptions of a preset are all for the same subjects.
		if own := p.exemptions[0].Subjects.ServiceAccounts; isTrusted && slices.Contains(own, name) {
			p.AtHome.add(name)
			d.withPreset = append(d.withPreset, name)
		} else if slices.ContainsFunc(own, hasItsName) {
			p.Elsewhere.add(name)
			p.LookAlikes++
		}
	}
}

// addOwnTokenUse only suspects a tool, since a key such as role does not prove who wrote it.
func (d *Draft) addOwnTokenUse(f scan.Finding) {
	for _, p := range d.Presets {
		if slices.ContainsFunc(p.exemptions, func(e policy.Exemption) bool {
			return e.Subjects.Self && slices.Contains(e.Guards, f.Guard) && slices.Contains(e.Match, f.Key)
		}) {
			p.OwnTokens.add(f.Namespace + "/" + f.ServiceAccount)
			p.addPod(f.Namespace, f.Pod)
		}
	}
}
