package status

import (
	"context"
	"fmt"
	"time"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
)

// listExemptions takes those that the API server honours from the admission objects. Those that end are in the server's policy alone.
func (in *inspection) listExemptions(ctx context.Context) {
	const name = "exemptions"
	in.Exemptions = in.profiles.Exemptions
	if unlisted := in.profiles.UnlistedExemptions; unlisted > 0 {
		in.add(name, Warning, fmt.Sprintf("%d more are in force than the admission objects have room to list", unlisted), "see them with: stillpod policy FILE")
	}
	if in.Mode != "webhook" {
		return
	}
	stored, err := in.storedPolicy(ctx)
	if err != nil {
		in.add(name, Warning, "any with an end date are not listed: "+cluster.Explain(err), "")
		return
	}
	for _, e := range stored.Exemptions() {
		if e.HasEnded(time.Now()) {
			in.add(name, Warning, fmt.Sprintf("%.60q ended at %s", e.Reason, e.Until), "remove it from the policy")
		} else if e.Until != "" {
			in.Exemptions = append(in.Exemptions, e)
		}
	}
}
