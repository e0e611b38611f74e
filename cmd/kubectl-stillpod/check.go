package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/cmd/internal/verdict"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/check"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/validation/policy"
)

func checkCommand(kube kubeFlags) *cobra.Command {
	var (
		output terminal.Format
		file   string
	)
	cmd := &cobra.Command{
		Use:     "check -f FILE",
		Short:   "Say what applying a manifest would do to the live pod",
		Long:    "Say what kubectl apply would do to the live pod: the cluster's verdict, the exact fields and the effect on the node.",
		Example: "  kubectl stillpod check -f pod.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if file == "" || len(args) > 0 {
				return errors.New("give one manifest, with -f; see kubectl stillpod check --help")
			}
			manifest, err := check.ReadManifest(file, cmd.InOrStdin())
			if err != nil {
				return err
			}
			client, namespace, err := kube.connect()
			if err != nil {
				return err
			}
			if own := manifest.GetNamespace(); own != "" && *kube.Namespace != "" && own != namespace {
				return fmt.Errorf("the manifest is for namespace %s, but -n says %s", own, namespace)
			}
			result, err := check.Run(cmd.Context(), client, cmp.Or(manifest.GetNamespace(), namespace), manifest)
			if err != nil {
				return err
			}
			return terminal.Finish(cmd, output, result, renderCheck, !result.Allowed, false)
		},
	}
	output.Register(cmd)
	cmd.Flags().StringVarP(&file, "filename", "f", "", "`file` with one pod, in YAML or JSON; - is standard input")
	_ = cmd.MarkFlagFilename("filename", "yaml", "yml", "json") // It fails only for a flag that does not exist.
	return cmd
}

func renderCheck(p *terminal.Page, result check.Result) {
	switch refusal := result.Refusal; {
	case refusal == nil && len(result.Changed) == 0:
		p.Line(policy.Exempt, "allowed", "; nothing changes")
	case refusal == nil:
		verdict.Render(p, result.Result)
		p.Plain("changes: " + strings.Join(result.Changed, ", "))
	case refusal.By == cluster.Kubernetes:
		verdict.Render(p, result.Result)
		if rest := result.Unexplained(); len(rest) > 0 {
			p.Plain("Kubernetes refuses " + strings.Join(rest, ", ") + "; if the manifest does not change that, see kubectl stillpod why " + result.Pod)
		}
	case refusal.By == cluster.Stillpod && result.Profile != "":
		verdict.Render(p, result.Result)
		if !result.IsWorded() {
			p.Plain(refusal.String())
		}
	default:
		p.Line(policy.Deny, "denied", "; "+refusal.String())
	}
	for _, selector := range result.Selectors {
		p.Plain("if " + strings.Join(selector.Labels, ", ") + " changes: " + selector.String())
	}
	for _, limit := range result.Limits {
		p.Plain("note: " + limit)
	}
	for _, warning := range result.Warnings {
		p.Line(policy.Warn, "warning", ": "+warning)
	}
}
