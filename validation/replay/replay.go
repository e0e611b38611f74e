// Package replay judges the pod updates in Kubernetes audit logs, to show what a profile would
// have done.
//
// No audit event holds the old pod, so each pod's history is rebuilt from the responses before.
// Memory grows with the pods that are alive at once, and with the report.
package replay

import (
	"errors"
	"fmt"
	"io"

	"github.com/stillpod/stillpod/validation/policy"
)

// Log is one audit log, plain or gzipped, with a JSON event on each line.
type Log struct {
	Name   string
	Reader io.Reader
}

// Options says what to replay.
type Options struct {
	Profile *policy.Profile
	// Logs are merged by time, so they can be in any order and from several API servers.
	Logs []Log
	// Pods, if set, is the output of kubectl get pods -A -o json from when the logs begin.
	Pods io.Reader
}

// Run reads the logs to their end. It is an error if they cannot show any pod update.
func Run(options Options) (*Report, error) {
	h := newHistory(options.Profile)
	if options.Pods != nil {
		if err := readPodList(options.Pods, h.seed); err != nil {
			return nil, fmt.Errorf("the pod list: %w", err)
		}
	}
	events, err := mergeLogs(options.Logs, &h.report.Coverage)
	if err != nil {
		return nil, err
	}
	queue := newReorderQueue(h.apply)
	writes, withPod := 0, 0
	for {
		e, err := events.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		for _, w := range e.writes(&h.report.Coverage) {
			writes++
			if w.pod != nil {
				withPod++
			}
			queue.push(w)
		}
	}
	queue.flush()

	coverage := h.report.Coverage
	const advice = "log pod writes at level RequestResponse, as manifests/audit-policy.yaml does"
	switch {
	case writes == 0:
		return nil, errors.New("the logs hold no write to a pod; " + advice)
	case coverage.LevelTooLow > 0 && coverage.LevelTooLow == coverage.Updates, withPod == 0 && h.sawLowLevel:
		return nil, errors.New("the audit level is too low to show the pods; " + advice)
	}
	return h.finish(), nil
}
