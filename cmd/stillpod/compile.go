package main

import (
	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/policyfile"
	"github.com/stillpod/stillpod/manifests"
)

func compileCommand() *cobra.Command {
	var files policyfile.Paths
	var mode string
	cmd := &cobra.Command{
		Use:   "compile",
		Short: "Compile a policy for the Helm chart",
		Long: "Print the file that the Helm chart takes as its value policy. It serves both modes and any namespace.\n" +
			"It also holds its source, so you can give it to --policy to compile it again for another release.",
		Example: "  stillpod compile --policy shared.yaml --policy eu1.yaml > compiled.yaml\n" +
			"  helm upgrade --install stillpod manifests/chart -n stillpod --set-file policy=compiled.yaml",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var only []manifests.Mode
			if cmd.Flags().Changed("mode") {
				if err := checkMode(mode); err != nil {
					return err
				}
				only = append(only, manifests.Mode(mode))
			}
			loaded, err := files.Load(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			compiled, err := manifests.Compile(loaded, only...)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(compiled)
			}
			return err
		},
	}
	files.Register(cmd)
	cmd.Flags().StringVar(&mode, "mode", "", "`name` of the one mode to compile, webhook or native, if a policy is too large for Helm with both")
	return cmd
}
