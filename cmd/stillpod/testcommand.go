package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/policyfile"
	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/cmd/stillpod/internal/policytest"
	"github.com/stillpod/stillpod/validation/policy"
)

func testCommand() *cobra.Command {
	var (
		runner  policytest.Runner
		cluster clusterFlags
		output  terminal.Format
	)
	cmd := &cobra.Command{
		Use:   "test FILE...",
		Short: "Run a policy's test cases, with no cluster",
		Long: "Run the cases in PolicyTest files against a policy, with no cluster.\n\n" +
			"The exit status is 0 if every case holds, 1 if one does not, and 2 on bad input.",
		Example: "  stillpod test manifests/example/policy_test.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("give at least one test file; see stillpod test --help")
			}
			runner.OwnNamespace, runner.Stdin = cluster.given.OwnNamespace, cmd.InOrStdin()
			runner.Load = func(paths []string) (*policy.Policy, error) { return policyfile.Paths(paths).Load(cmd.ErrOrStderr()) }
			report, err := runner.Run(args)
			if err == nil && output == "junit" {
				err = report.WriteJUnit(cmd.OutOrStdout())
			} else if err == nil {
				err = terminal.Write(cmd.OutOrStdout(), output, report, policytest.Render)
			}
			if err == nil && report.Failed > 0 {
				return terminal.Found
			}
			return err
		},
	}
	cmd.Flags().StringArrayVar(&runner.Policy, "policy", nil, "policy `file` to test in place of those that each test file names, laid over any that are given before it")
	output.Register(cmd, "junit")
	cluster.registerOwnNamespace(cmd)
	return cmd
}
