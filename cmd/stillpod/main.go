// Command stillpod is an admission webhook that keeps scheduled pods as they were admitted.
package main

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/validation"
)

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{Use: "stillpod", Short: "Keep scheduled pods as they were admitted"}
	root.AddCommand(serveCommand(), checkCommand(), replayCommand(), historyCommand(), policyCommand(), testCommand(), compileCommand(), manifestsCommand(), versionCommand())
	return terminal.Run(root, args, stdin, stdout, stderr, error.Error)
}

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
