package main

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

// policyFiles are paths, in the order in which the files are laid over one another.
type policyFiles []string

func (f *policyFiles) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar((*[]string)(f), "policy", nil, "policy `file` to lay over the built-in policy, and over any that are given before it")
}

// load takes a compiled file for the policy that it holds.
func (f policyFiles) load(warnTo io.Writer) (*policy.Policy, error) {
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
		warn(warnTo, warning)
	}
	return loaded, nil
}

func warn(to io.Writer, warning string) {
	_, _ = fmt.Fprintln(to, "stillpod: warning:", terminal.Printable(warning))
}

// policyFlags are shared by every command that judges updates.
type policyFlags struct {
	files   policyFiles
	profile string
}

func (f *policyFlags) register(cmd *cobra.Command) {
	f.files.register(cmd)
	cmd.Flags().StringVar(&f.profile, "profile", "", "`name` of the profile: advise, protect, strict, upstream or one from the policy\n(default: the policy's defaultProfile, or advise)")
}

func (f *policyFlags) load() (*policy.Policy, *policy.Profile, error) {
	loaded, err := f.files.load(io.Discard)
	if err != nil {
		return nil, nil, err
	}
	profile, err := loaded.Profile(f.profile)
	return loaded, profile, err
}

// clusterFlags stand in for what only a cluster knows, in the commands that predict one.
type clusterFlags struct{ given policy.Circumstances }

func (f *clusterFlags) registerOwnNamespace(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.given.OwnNamespace, "stillpod-namespace", "stillpod", "`name` of stillpod's own namespace, which like kube-system is never judged")
}

func (f *clusterFlags) register(cmd *cobra.Command) {
	f.registerOwnNamespace(cmd)
	cmd.Flags().BoolVar(&f.given.Granted, "granted", false, "assume that the caller has the verb use on exemptions.stillpod.dev")
}
