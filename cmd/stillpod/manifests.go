package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/policyfile"
	"github.com/stillpod/stillpod/manifests"
)

func manifestsCommand() *cobra.Command {
	var files policyfile.Paths
	var mode string
	var options manifests.Options
	cmd := &cobra.Command{
		Use:   "manifests",
		Short: "Print the admission objects for a policy",
		Long: "Print the admission objects for a policy, as YAML.\n\n" +
			"In webhook mode they call a server that runs with the same policy. In native mode they are the whole install.",
		Example: "  stillpod manifests --mode native --policy policy.yaml | kubectl apply -f -",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkMode(mode); err != nil {
				return err
			}
			options.Native = manifests.Mode(mode) == manifests.Native
			loaded, err := files.Load(cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			stream, err := manifests.Admission(loaded, options)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(stream)
			}
			return err
		},
	}
	files.Register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&mode, "mode", "webhook", "`name` of the mode: webhook, or native for the API server to decide by itself")
	flags.StringVar(&options.Namespace, "namespace", "stillpod", "`name` of stillpod's own namespace, which is never judged")
	flags.BoolVar(&options.Explain, "explain", false, "add the webhook that explains Kubernetes' own refusals")
	return cmd
}

func checkMode(mode string) error {
	if mode := manifests.Mode(mode); mode != manifests.Webhook && mode != manifests.Native {
		return fmt.Errorf("unknown mode %q; choose from webhook, native", mode)
	}
	return nil
}
