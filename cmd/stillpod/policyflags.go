package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/policyfile"
	"github.com/stillpod/stillpod/validation/policy"
)

// policyFlags are shared by every command that judges updates.
type policyFlags struct {
	files   policyfile.Paths
	profile string
}

func (f *policyFlags) register(cmd *cobra.Command) {
	f.files.Register(cmd)
	cmd.Flags().StringVar(&f.profile, "profile", "", "`name` of the profile: advise, protect, strict, upstream or one from the policy\n(default: the policy's defaultProfile, or advise)")
}

func (f *policyFlags) load() (*policy.Policy, *policy.Profile, error) {
	loaded, err := f.files.Load(io.Discard)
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
