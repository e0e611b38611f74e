package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/replay"
)

type replayFlags struct {
	policyFlags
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
			"Logs can be plain or gzipped, in any order; - is standard input. They need level RequestResponse for pods.\n" +
			"The exit status is 0 if nothing would be denied, 1 if something would, and 2 on bad input.",
		Example: "  stillpod replay --profile protect audit*.log*\n  stillpod replay --profile protect --suggest audit.log > suggested.yaml",
		RunE:    f.replay,
	}
	f.register(cmd)
	f.output.Register(cmd)
	cmd.Flags().StringVar(&f.podsFile, "pods", "", "`file` from kubectl get pods -A -o json, for pods older than the logs")
	cmd.Flags().BoolVar(&f.suggest, "suggest", false, "print only a policy file with the narrowest exemptions that clear the denials")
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
	report, err := f.run(cmd, profile, args)
	if err != nil {
		return err
	}

	if f.suggest {
		var file []byte
		if file, err = loaded.FileWith(report.Suggest()); err == nil {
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
		log := replay.Log{Name: "standard input", Reader: cmd.InOrStdin()}
		if path != "-" {
			file, err := os.Open(path)
			if err != nil {
				return nil, err
			}
			defer file.Close() //nolint:errcheck // It was only read.
			if info, err := file.Stat(); err == nil {
				progress.total += info.Size()
			}
			log = replay.Log{Name: path, Reader: file}
		}
		log.Reader = io.TeeReader(log.Reader, progress)
		options.Logs = append(options.Logs, log)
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

// progress counts the bytes written to it, and shows the count a few times a second.
type progress struct {
	to          io.Writer
	read, total int64
	shown       time.Time
}

func (p *progress) Write(data []byte) (int, error) {
	if p.read += int64(len(data)); time.Since(p.shown) > 200*time.Millisecond {
		p.shown = time.Now()
		_, _ = fmt.Fprintf(p.to, "\rread %d of %d MB", p.read/1e6, max(p.read, p.total)/1e6)
	}
	return len(data), nil
}

func (p *progress) clear() { _, _ = io.WriteString(p.to, "\r\x1b[K") }

func renderReport(p *terminal.Page, report *replay.Report) {
	coverage := report.Coverage
	verdict := fmt.Sprintf(" of %d judged updates would be denied under profile %s", coverage.Judged, report.Profile)
	if report.Denied > 0 {
		p.Line(policy.Deny, fmt.Sprint(report.Denied), verdict)
	} else {
		p.Line(policy.Exempt, "0", verdict)
	}

	exempt := 0
	for _, group := range report.Groups {
		if group.Action == policy.Exempt {
			exempt += group.Count
			continue
		}
		key := ""
		if group.Key != "" {
			key = ", key " + group.Key
		}
		p.Plain("")
		p.Line(group.Action, fmt.Sprintf("%-6s", group.Action), fmt.Sprintf("%dx guard %s, user %s, namespace %s%s", group.Count, group.Guard, group.User, group.Namespace, key))
		p.Plain(fmt.Sprintf("      e.g. %s at %s: %s: %s", group.Example.Pod, group.Example.Time.Format(time.RFC3339), group.Example.Field, group.Example.Reason))
	}
	for _, mutator := range report.Mutators {
		p.Plain("")
		p.Plain(fmt.Sprintf("Mutating webhook %s (configuration %s) patched an immutable field in %d of the updates that Kubernetes refused", mutator.Webhook, mutator.Configuration, mutator.Count))
		p.Plain(fmt.Sprintf("      e.g. %s at %s: %s", mutator.Example.Pod, mutator.Example.Time.Format(time.RFC3339), mutator.Example.Field))
	}

	p.Plain("")
	p.Plain(fmt.Sprintf("Coverage: judged %d of %d stored updates", coverage.Judged, coverage.Updates))
	for _, row := range []struct {
		count int
		what  string
	}{
		{coverage.NoHistory, "not judged: no earlier version of the pod was seen (see --pods)"},
		{coverage.LevelTooLow, "not judged: logged below level RequestResponse"},
		{coverage.Gaps, "not judged: an earlier write to the pod is missing from the logs"},
		{coverage.OutOfOrder, "not judged: logged long after a later write"},
		{coverage.DryRuns, "left out: dry runs"},
		{coverage.Refused, "left out: refused as invalid"},
		{coverage.SkippedLines, "skipped: a line cut short, or not an audit event"},
		{exempt, "lifted by an exemption (-o json lists such findings)"},
	} {
		if row.count > 0 {
			p.Plain(fmt.Sprintf("%6d %s", row.count, row.what))
		}
	}
}
