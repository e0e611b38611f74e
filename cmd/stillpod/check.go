package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/cmd/internal/podfile"
	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

type checkFlags struct {
	policyFlags
	output      terminal.Format
	subresource string
	user        string
	groups      []string
}

type checkResult struct {
	Allowed  bool             `json:"allowed"`
	Profile  string           `json:"profile"`
	Note     string           `json:"note,omitempty"`
	Findings []policy.Finding `json:"findings"`
	// Omitted counts the findings beyond the first 100 of each kind.
	Omitted int                `json:"omitted,omitempty"`
	Cause   validation.Cause   `json:"cause,omitempty"`
	Effect  *validation.Effect `json:"effect,omitempty"`
}

func checkCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check {OLD NEW | REVIEW}",
		Short: "Say whether a pod update would be accepted, and what the node would do",
		Long: "Say whether a pod update would be accepted, and what the node would do.\n\n" +
			"Give two pods or one AdmissionReview, in YAML or JSON; - is standard input.\n" +
			"The exit status is 0 if nothing would be denied, 1 if something would, and 2 on bad input.",
		Example: "  kubectl get pod web -o yaml > old.yaml\n" +
			"  sed 's/web:1/web:2/' old.yaml | stillpod check old.yaml - --profile protect",
		RunE: f.check,
	}
	f.register(cmd)
	f.output.Register(cmd)
	cmd.Flags().StringVar(&f.subresource, "subresource", "", "`name` of the endpoint: status, resize or ephemeralcontainers (default: the pod itself)")
	cmd.Flags().StringVar(&f.user, "as", "", "`user` who makes the update, for exemptions")
	cmd.Flags().StringArrayVar(&f.groups, "as-group", nil, "`group` of that user; repeat for more")
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command, args []string) error {
	_, profile, err := f.load()
	if err != nil {
		return err
	}
	request, err := f.read(cmd, args)
	if err != nil {
		return err
	}

	update := validation.NewUpdate(request.Subresource, request.Old, request.New)
	decision := profile.Predict(update, request.User)
	result := checkResult{
		Allowed:  decision.Allowed(),
		Profile:  profile.Name(),
		Findings: append([]policy.Finding{}, decision.Findings...),
		Omitted:  -len(decision.Findings),
	}
	for _, count := range decision.Counts {
		result.Omitted += count
	}
	if isLive(request.Old) && isBare(request.New) || isBare(request.Old) && isLive(request.New) {
		result.Note = "the pods are in different forms: one is live, with the cluster's defaults, and the other is a bare manifest; " +
			"to test a manifest against a live pod, use kubectl apply --dry-run=server"
	}
	if decision.BreaksRule() {
		result.Cause = update.LikelyCause()
	} else {
		result.Effect = new(update.Forecast(time.Now()))
	}

	if err := terminal.Write(cmd.OutOrStdout(), f.output, result, renderCheck); err != nil || result.Allowed {
		return err
	}
	return deniedError{}
}

func (f *checkFlags) read(cmd *cobra.Command, args []string) (request podfile.Request, err error) {
	if !validation.Subresource(f.subresource).Known() {
		return request, fmt.Errorf("unknown subresource %q; choose from status, resize, ephemeralcontainers", f.subresource)
	}
	switch stdin := cmd.InOrStdin(); {
	case len(args) == 1:
		request, err = podfile.ReadReview(args[0], stdin)
	case len(args) != 2:
		err = errors.New("give two pods, OLD and NEW, or one AdmissionReview; see stillpod check --help")
	case args[0] == "-" && args[1] == "-":
		err = errors.New("only one of OLD and NEW can be standard input")
	default:
		if request.Old, err = podfile.ReadPod(args[0], stdin); err == nil {
			request.New, err = podfile.ReadPod(args[1], stdin)
		}
	}
	if cmd.Flags().Changed("subresource") {
		request.Subresource = validation.Subresource(f.subresource)
	}
	if f.user != "" {
		request.User = authenticationv1.UserInfo{Username: f.user, Groups: impliedGroups(f.user)}
	}
	request.User.Groups = append(request.User.Groups, f.groups...)
	return request, err
}

// impliedGroups returns the groups that a user of this name always has.
func impliedGroups(user string) []string {
	groups := []string{"system:authenticated"}
	if account, ok := strings.CutPrefix(user, "system:serviceaccount:"); ok {
		namespace, _, _ := strings.Cut(account, ":")
		groups = append(groups, "system:serviceaccounts", "system:serviceaccounts:"+namespace)
	} else if strings.HasPrefix(user, "system:node:") {
		groups = append(groups, "system:nodes")
	}
	return groups
}

func isLive(pod *corev1.Pod) bool { return pod.UID != "" || pod.ResourceVersion != "" }

// isBare looks for a default that every stored container has and few manifests spell out.
func isBare(pod *corev1.Pod) bool {
	return !isLive(pod) && (len(pod.Spec.Containers) == 0 || pod.Spec.Containers[0].TerminationMessagePath == "")
}

func renderCheck(p *terminal.Page, result checkResult) {
	if result.Note != "" {
		p.Line(policy.Warn, "note", ": "+result.Note)
	}
	switch {
	case result.Allowed && result.Effect != nil:
		p.Line(policy.Exempt, "allowed", "; "+result.Effect.String())
	case result.Allowed:
		p.Line(policy.Warn, "allowed", " by profile "+result.Profile+", but Kubernetes "+validation.OldestRelease+" to "+validation.NewestRelease+" refuse it")
	case result.Effect != nil:
		p.Line(policy.Deny, "denied", " by profile "+result.Profile+"; otherwise it "+result.Effect.String())
	default:
		p.Line(policy.Deny, "denied", "; it breaks Kubernetes' rules")
	}
	for i, finding := range result.Findings {
		p.Line(finding.Action, fmt.Sprintf("  %-7s", finding.Action), finding.String())
		if finding.Exemption != "" {
			p.Plain("         exemption: " + finding.Exemption)
		} else if last := i == len(result.Findings)-1; last || result.Findings[i+1].Remedy != finding.Remedy {
			p.Plain("         instead: " + finding.Remedy)
		}
	}
	if result.Omitted > 0 {
		p.Plain(fmt.Sprintf("  and %d more", result.Omitted))
	}
	// Neither of the other causes can lie behind two files that a person made.
	if result.Note == "" && (result.Cause == validation.CauseReordered || result.Cause == validation.CauseManifest) {
		p.Plain(result.Cause.Advice())
	}
}
