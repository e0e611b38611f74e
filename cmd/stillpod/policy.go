package main

import (
	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/validation/policy"
)

func policyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "policy [FILE]",
		Short: "Validate a policy file and print the effective policy",
		Long:  "Validate a policy file and print every profile and exemption in force. With no file, print the built-in policy.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var path string
			if len(args) > 0 {
				path = args[0]
			}
			loaded, err := policy.Load(path)
			if err != nil {
				return err
			}
			effective, err := loaded.Effective()
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(effective)
			return err
		},
	}
}

// policyFlags are shared by every command that judges updates.
type policyFlags struct{ file, profile string }

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "policy", "", "policy `file` to lay over the built-in policy")
	cmd.Flags().StringVar(&f.profile, "profile", policy.DefaultProfile, "`name` of the profile: advise, protect, strict, upstream or one from the policy")
}

func (f *policyFlags) load() (*policy.Policy, *policy.Profile, error) {
	loaded, err := policy.Load(f.file)
	if err != nil {
		return nil, nil, err
	}
	profile, err := loaded.Profile(f.profile)
	return loaded, profile, err
}
