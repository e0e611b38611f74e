package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

func policyCommand() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "policy [FILE]",
		Short: "Validate a policy file and print the effective policy",
		Long:  "Validate a policy file and print every profile and exemption in force. With no file, print the built-in policy.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var path string
			if len(args) > 0 {
				path = args[0]
			}
			loaded, err := loadPolicy(path, cmd.ErrOrStderr())
			if err != nil {
				return err
			}
			refusal := refusalOf(loaded)
			if refusal != "" {
				warn(cmd.ErrOrStderr(), path, refusal)
			}
			effective, err := loaded.Effective()
			if err == nil {
				_, err = cmd.OutOrStdout().Write(effective)
			}
			if err == nil && strict && (refusal != "" || len(loaded.Warnings()) > 0) {
				return deniedError{}
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit with 1 if there is any warning")
	return cmd
}

func loadPolicy(path string, warnTo io.Writer) (*policy.Policy, error) {
	loaded, err := policy.Load(path)
	if err != nil {
		return nil, err
	}
	for _, warning := range loaded.Warnings() {
		warn(warnTo, path, warning)
	}
	return loaded, nil
}

func warn(to io.Writer, path, warning string) {
	_, _ = fmt.Fprintln(to, "stillpod: warning:", terminal.Printable(path+": "+warning))
}

// refusalOf says why a policy that loads cannot be made into admission objects, if it cannot.
func refusalOf(loaded *policy.Policy) string {
	const refuses = "stillpod manifests and the chart will refuse it"
	_, webhookErr := manifests.Admission(loaded, manifests.Options{})
	_, nativeErr := manifests.Admission(loaded, manifests.Options{Native: true})
	switch {
	case webhookErr != nil && nativeErr != nil:
		return refuses + ": " + webhookErr.Error()
	case webhookErr != nil:
		return refuses + " in webhook mode: " + webhookErr.Error()
	// Whoever uses until has chosen the server.
	case nativeErr != nil && !slices.ContainsFunc(loaded.Exemptions(), func(e policy.Exemption) bool { return e.Until != "" }):
		return refuses + " in native mode: " + nativeErr.Error()
	default:
		return ""
	}
}

// policyFlags are shared by every command that judges updates.
type policyFlags struct{ file, profile string }

func (f *policyFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.file, "policy", "", "policy `file` to lay over the built-in policy")
	cmd.Flags().StringVar(&f.profile, "profile", "", "`name` of the profile: advise, protect, strict, upstream or one from the policy\n(default: the policy's defaultProfile, or advise)")
}

func (f *policyFlags) load() (*policy.Policy, *policy.Profile, error) {
	loaded, err := policy.Load(f.file)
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
