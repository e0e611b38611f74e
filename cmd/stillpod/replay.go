package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/replay"
)

type replayFlags struct {
	policyFlags
	cluster  clusterFlags
	output   terminal.Format
	podsFile string
	suggest  bool
}

func replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay AUDIT_LOG...",
		Short: "Say what a profile would have done to the pod updates in audit logs",
		Long: "Say what a profile would have done to the pod updates in Kubernetes audit logs.\n\n" +
			"Give files or directories, plain or gzipped, in any order; - is standard input. Logs can be the API server's\n" +
			"own, or exports from EKS, GKE or AKS. They need level RequestResponse for pods.\n" +
			"The exit status is 0 if nothing would be denied, 1 if something would, and 2 on bad input or if no update can be judged.",
		Example: "  stillpod replay --profile protect audit*.log*\n  stillpod replay --profile protect --suggest audit.log > suggested.yaml",
		RunE:    f.replay,
	}
	f.register(cmd)
	f.cluster.register(cmd)
	f.output.Register(cmd)
	cmd.Flags().StringVar(&f.podsFile, "pods", "", "`file` from kubectl get pods -A -o json, for pods older than the logs")
	cmd.Flags().BoolVar(&f.suggest, "suggest", false, "print only a policy file with the presets and narrowest exemptions that clear the denials")
	return cmd
}

func (f *replayFlags) replay(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("give at least one audit log; see stillpod replay --help")
	}
	if f.suggest && f.output == "json" {
		return errors.New("--suggest prints a policy file, in YAML; leave out -o json")
	}
	loaded, profile, err := f.load()
	if err != nil {
		return err
	}
	report, err := f.run(cmd, profile.With(f.cluster.given), args)
	if err != nil {
		return err
	}

	if f.suggest {
		var file []byte
		if file, err = report.SuggestedFile(loaded); err == nil {
			_, err = cmd.OutOrStdout().Write(file)
		}
	} else {
		err = terminal.Write(cmd.OutOrStdout(), f.output, report, renderReport)
	}
	if err != nil || report.Denied == 0 {
		return err
	}
	return deniedError{}
}

func (f *replayFlags) run(cmd *cobra.Command, profile *policy.Profile, paths []string) (*replay.Report, error) {
	progress := &progress{to: io.Discard}
	if terminal.IsTerminal(cmd.ErrOrStderr()) {
		progress.to = cmd.ErrOrStderr()
	}
	defer progress.clear()

	options := replay.Options{Profile: profile}
	for _, path := range paths {
		if path == "-" {
			options.Logs = append(options.Logs, replay.Log{Name: "standard input", Reader: io.TeeReader(cmd.InOrStdin(), progress)})
			continue
		}
		files, err := logFiles(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			defer file.close()
			progress.total += file.size
			options.Logs = append(options.Logs, replay.Log{Name: file.path, Reader: io.TeeReader(file, progress)})
		}
	}
	if f.podsFile != "" {
		file, err := os.Open(f.podsFile)
		if err != nil {
			return nil, fmt.Errorf("--pods: %w", err)
		}
		defer file.Close() //nolint:errcheck // It was only read.
		options.Pods = file
	}
	return replay.Run(options)
}
