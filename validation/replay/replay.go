// Package replay judges the pod updates in Kubernetes audit logs, to show what a profile would
// have done.
//
// No audit event holds the old pod, so each pod's history is rebuilt from the responses before.
// Exports come in any order, so the writes are first sorted by pod and time, in encrypted temporary
// files if there are many. Memory grows only with the report.
package replay

import (
	"errors"
	"fmt"
	"io"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

// Log is one audit log, plain or gzipped, as the API server writes it or as CloudWatch, Azure
// Monitor or Cloud Logging export it.
type Log struct {
	Name   string
	Reader io.Reader
}

// Options says what to replay.
type Options struct {
	// Profile judges each update as of its event's time. Namespaces that it excludes are left out.
	Profile *policy.Profile
	// Logs are read one after another. They and their events can be in any order, and from
	// several API servers.
	Logs []Log
	// Pods, if set, is the output of kubectl get pods -A -o json from when the logs begin.
	Pods io.Reader
}

// Run reads the logs to their end. It is an error if they hold no write to a pod, if they hold
// updates and none can be judged, or if nothing is denied but a list of events breaks off.
func Run(options Options) (*Report, error) { return replay(options, sortBytes) }

func replay(options Options, sortLimit int) (*Report, error) {
	in := &intake{tally: newTally(options.Profile.Name()), profile: options.Profile, pods: newPodDecoder(), sorter: sorter{limit: sortLimit}}
	defer in.sorter.discard(0)
	if options.Pods != nil {
		if err := readPodList(options.Pods, in.pods, in.addListed); err != nil {
			return nil, fmt.Errorf("the pod list: %w", err)
		}
	}
	for _, log := range options.Logs {
		if err := in.addLog(log); err != nil {
			return nil, fmt.Errorf("%s: %w", log.Name, err)
		}
	}

	h := &history{tally: in.tally, profile: options.Profile, pods: in.pods}
	queue := &reorderQueue{release: h.apply}
	if err := in.sorter.drain(0, func(w *write) error { queue.push(w); return nil }); err != nil {
		return nil, err
	}
	queue.flush()
	if err := in.couldNotLook(); err != nil {
		return nil, err
	}
	return h.finish(), nil
}

// An intake collects the writes of all logs.
type intake struct {
	*tally
	profile *policy.Profile
	pods    podDecoder
	sorter  sorter

	sawWrite, sawPod, sawLowLevel bool
	brokenList, malformed         error
}

func (in *intake) addListed(pod *corev1.Pod) error {
	w := &write{Kind: listed}
	w.setPod(pod)
	return in.sorter.add(w)
}

func (in *intake) addLog(log Log) error {
	read, err := readLog(log.Reader, in.addEvent)
	if err != nil {
		return err
	}
	in.report.Coverage.SkippedLines += read.skipped
	if read.malformed != "" && in.malformed == nil {
		in.malformed = fmt.Errorf("%s: %s", log.Name, read.malformed)
		in.note(in.malformed.Error())
	}
	if read.brokenList > 0 {
		in.brokenList = fmt.Errorf("%s: line %d: a list of events is cut short or damaged, so some cannot be read; export it again", log.Name, read.brokenList)
		in.note(in.brokenList.Error())
	}
	return nil
}

func (in *intake) addEvent(e *event) error {
	if e.caveat != "" && !slices.Contains(in.report.Notes, e.caveat) {
		in.note(e.caveat)
	}
	w := e.write(in.pods, &in.report.Coverage)
	if w == nil {
		return nil
	}
	in.sawWrite, in.sawPod, in.sawLowLevel = true, in.sawPod || w.Pod != nil, in.sawLowLevel || w.Lack == levelTooLow
	if w.Kind == updated && in.profile.Excludes(w.Namespace) {
		in.report.Coverage.Excluded++
		return nil
	}
	return in.sorter.add(w)
}

func (in *intake) note(text string) { in.report.Notes = append(in.report.Notes, text) }

// couldNotLook is an error where a report of no denials would mislead.
func (in *intake) couldNotLook() error {
	const advice = "log pod writes at level RequestResponse, as manifests/audit-policy.yaml does"
	switch coverage := in.report.Coverage; {
	case in.brokenList != nil && in.report.Denied == 0:
		return in.brokenList
	case in.malformed != nil && coverage.Judged == 0:
		return in.malformed
	case !in.sawWrite && coverage.SkippedLines == 0:
		return errors.New("the logs hold no write to a pod; " + advice)
	case !in.sawWrite:
		return fmt.Errorf("the logs hold no write to a pod that can be read: %s as cut short or not an audit event", coverage.Shortfall())
	case coverage.LevelTooLow > 0 && coverage.LevelTooLow == coverage.Updates, !in.sawPod && in.sawLowLevel && coverage.Updates+coverage.NodeStatus == 0:
		return errors.New("the audit level is too low to show the pods; " + advice)
	default:
		return coverage.blindness()
	}
}
