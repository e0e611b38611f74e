package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/validation"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and the Kubernetes releases whose rules it knows",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version := "(unknown)"
			if build, ok := debug.ReadBuildInfo(); ok {
				version = build.Main.Version + " " + build.GoVersion
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "stillpod %s, for Kubernetes %s to %s\n", version, validation.OldestRelease, validation.NewestRelease)
			return err
		},
	}
}
