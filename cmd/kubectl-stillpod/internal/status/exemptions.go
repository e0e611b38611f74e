package status

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/grant"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/rbac"
	"github.com/stillpod/stillpod/validation/policy"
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

func (in *inspection) listGrants(ctx context.Context, namespace string) {
	const name, slack = "grants", time.Minute
	var err error
	if in.Grants, err = grant.List(ctx, in.client, namespace); err != nil {
		in.add(name, Warning, "they are not listed: "+cluster.Explain(err), "")
	}
	for _, g := range in.Grants {
		if time.Since(g.Until) > slack {
			in.add(name, Problem, "the grant of pod "+g.Namespace+"/"+g.Pod+" should have ended", "kubectl delete rolebinding,role,job -n "+g.Namespace+" "+g.Name)
		}
	}
}

// checkWriters looks for an operator that was installed after the policy was written.
func (in *inspection) checkWriters(ctx context.Context) {
	const name = "operators"
	writers, err := rbac.PodWriters(ctx, in.client, true)
	if err != nil {
		in.add(name, Warning, "not looked for: "+cluster.Explain(err), "")
		return
	}
	for _, w := range writers {
		if !w.IsGroup && !slices.ContainsFunc(in.Exemptions, func(e policy.Exemption) bool { return names(e.Subjects, w.Name) }) {
			in.add(name, Warning, "the service account "+w.Name+" may update pods in every namespace, and has no exemption",
				"if it changes labels or anything else that is guarded, give it a preset or an exemption; kubectl stillpod init drafts them")
		}
	}
}

func names(s policy.Subjects, account string) bool {
	namespace, name, _ := strings.Cut(account, "/")
	return policy.ParseList(s.ServiceAccounts).Has(account) || policy.ParseList(s.Users).Has("system:serviceaccount:"+namespace+":"+name) ||
		policy.ParseList(s.Groups).Has("system:serviceaccounts:"+namespace)
}
