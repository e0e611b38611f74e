// Command stillpod is an admission webhook that keeps scheduled pods as they were admitted.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
)

const (
	exitDenied = 1
	exitError  = 2
)

// deniedError ends a command that has already printed its verdict.
type deniedError struct{}

func (deniedError) Error() string { return "denied" }

func main() {
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:           "stillpod",
		Short:         "Keep scheduled pods as they were admitted",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(serveCommand(), checkCommand(), replayCommand(), historyCommand(), policyCommand(), testCommand(), compileCommand(), manifestsCommand(), versionCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)

	switch err := root.Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, deniedError{}):
		return exitDenied
	default:
		_, _ = fmt.Fprintln(stderr, "stillpod:", terminal.Printable(err.Error()))
		return exitError
	}
}
