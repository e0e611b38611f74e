package oracle

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/stillpod/stillpod/validation"
)

// A gap is a refusal by Kubernetes that stillpod does not repeat. docs/rules.md lists them.
type gap struct {
	name        string
	subresource validation.Subresource
	// cause matches Kubernetes' "field: message".
	cause *regexp.Regexp
	uses  atomic.Int64
}

type gaps []*gap

func documentedGaps() gaps {
	of := func(subresource validation.Subresource, name, cause string) *gap {
		return &gap{name: name, subresource: subresource, cause: regexp.MustCompile(cause)}
	}
	return gaps{
		of(validation.EphemeralContainers, "general checks on a new ephemeral container",
			`^spec\.ephemeralContainers\[\d+\]\.(env|envFrom|volumeDevices|securityContext|imagePullPolicy|terminationMessagePolicy)\b|hostProcess`),
		of(validation.Status, "claim statuses",
			`^status\.(resourceClaimStatuses|extendedResourceClaimStatus|nodeAllocatableResourceClaimStatuses)\b`),
		of(validation.Status, "reported users, resource health and volumes",
			`^status\.(volumeHealth|\w+Statuses\[\d+\]\.(user|allocatedResourcesStatus|volumeMounts))\b`),
	}
}

// excuse returns the gaps that cover every cause of a refusal, or else the first cause that none does.
func (all gaps) excuse(subresource validation.Subresource, refusal error) (used []*gap, unexcused string) {
	status, ok := errors.AsType[*apierrors.StatusError](refusal)
	if !ok || !apierrors.IsInvalid(status) {
		return nil, refusal.Error()
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		text := fmt.Sprintf("%s: %.200s", cause.Field, cause.Message)
		at := slices.IndexFunc(all, func(g *gap) bool { return g.subresource == subresource && g.cause.MatchString(text) })
		if at < 0 {
			return nil, text
		}
		used = append(used, all[at])
	}
	return used, ""
}

// report fails for a gap that excuses nothing, so that the list stays honest.
func (all gaps) report(t *testing.T) {
	for _, g := range all {
		t.Logf("gap %q excused %d causes", g.name, g.uses.Load())
		if g.uses.Load() == 0 {
			t.Errorf("gap %q is closed; remove it here and in docs/rules.md", g.name)
		}
	}
}
