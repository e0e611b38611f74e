// Package policyfile is the flag --policy.
package policyfile

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

// maxCompiledBytes is more than Helm can pack into a release. A policy file has a lower limit of its own.
const maxCompiledBytes = 16 << 20

// Paths are in the order in which the files are laid over one another.
type Paths []string

// Register adds the flag.
func (f *Paths) Register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "policy", nil, "policy `file` to lay over the built-in policy, and over any that are given before it")
}

// Load takes a compiled file for the policy that it holds.
func (f Paths) Load(warnTo io.Writer) (*policy.Policy, error) {
	var files []policy.File
	for _, path := range f {
		file, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("reading the policy: %w", err)
		}
		content, err := io.ReadAll(io.LimitReader(file, maxCompiledBytes))
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, fmt.Errorf("reading the policy: %w", err)
		}
		if content, err = manifests.SourceOf(content); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		files = append(files, policy.File{Name: path, Content: content})
	}
	loaded, err := policy.ParseFiles(files...)
	if err != nil {
		return nil, err
	}
	for _, warning := range loaded.Warnings() {
		Warn(warnTo, warning)
	}
	return loaded, nil
}

// Warn prints what is odd about a policy.
func Warn(to io.Writer, warning string) {
	_, _ = fmt.Fprintln(to, "stillpod: warning:", terminal.Printable(warning))
}
