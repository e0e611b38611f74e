package main

import (
	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/policyfile"
	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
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
			if mode != "" {
				only = append(only, manifests.Mode(mode))
			}
			return printPolicy(cmd, files, func(p *policy.Policy) ([]byte, error) { return manifests.Compile(p, only...) })
		},
	}
	files.Register(cmd)
	cmd.Flags().Var(terminal.OneOf(&mode, "mode", "webhook", "native"), "mode", "`name` of the one mode to compile, webhook or native, if a policy is too large for Helm with both")
	return cmd
}

func manifestsCommand() *cobra.Command {
	var files policyfile.Paths
	mode := "webhook"
	var options manifests.Options
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the admission objects for a policy",
		Long: "Print the admission objects for a policy, as YAML.\n\n" +
			"In webhook mode they call a server that runs with the same policy. In native mode they are the whole install.",
		Example: "  stillpod manifests --mode native --policy policy.yaml | kubectl apply -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			options.Native = manifests.Mode(mode) == manifests.Native
			return printPolicy(cmd, files, func(p *policy.Policy) ([]byte, error) { return manifests.Admission(p, options) })
		},
	}
	files.Register(cmd)
	flags := cmd.Flags()
	flags.Var(terminal.OneOf(&mode, "mode", "webhook", "native"), "mode", "`name` of the mode: webhook, or native for the API server to decide by itself")
	flags.StringVar(&options.Namespace, "namespace", "stillpod", "`name` of stillpod's own namespace, which is never judged")
	flags.BoolVar(&options.Explain, "explain", false, "add the webhook that explains Kubernetes' own refusals")
	return cmd
}

// printPolicy prints the files' policy in some form.
func printPolicy(cmd *cobra.Command, files policyfile.Paths, form func(*policy.Policy) ([]byte, error)) error {
	loaded, err := files.Load(cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	content, err := form(loaded)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(content)
	}
	return err
}
