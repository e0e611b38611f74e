package main

import (
	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/draft"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/scan"
)

func initCommand(kube kubeFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Draft a policy from what the cluster runs",
		Long: "Print a commented policy file, drafted from the cluster's roles and service accounts, and from a scan of its pods.\n" +
			"It only reads. It scans every namespace, unless -n names one.\n\n" +
			"If it may not read something, it still prints the draft, says so at the top, and exits with 2.",
		Example: "  kubectl stillpod init > policy.yaml",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			client, _, err := kube.connect()
			if err != nil {
				return err
			}
			policy, err := draft.Read(cmd.Context(), client, func() (scan.Report, error) {
				return runScan(cmd, client, scan.Options{Namespace: *kube.Namespace, PageSize: cluster.PageSize})
			})
			if err != nil {
				return err
			}
			if err := policy.Write(cmd.OutOrStdout()); err != nil || len(policy.Gaps) == 0 {
				return err
			}
			for _, gap := range policy.Gaps {
				cmd.PrintErrln("kubectl stillpod: the draft is incomplete:", terminal.Printable(gap))
			}
			return terminal.CouldNotTell
		},
	}
}
