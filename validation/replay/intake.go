package replay

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/policy"
)

// maxNamedFiles keeps a directory of other things from filling the report.
const maxNamedFiles = 100

// An intake collects the writes of all logs.
type intake struct {
	*tally
	profile *policy.Profile
	period  period
	pods    podDecoder
	refuser *regexp.Regexp
	sorter  sorter

	sawWrite, sawPod, sawLowLevel, sawOutside bool
	brokenList, malformed, unreadable, stray  error
}

func (in *intake) addListed(pod *corev1.Pod) error {
	w := &write{Kind: listed}
	w.setPod(pod)
	return in.sorter.add(w)
}

func (in *intake) addLog(log Log) error {
	var sortErr error
	read, err := readLog(log.Reader, func(e *event) error { sortErr = in.addEvent(e); return sortErr })
	if err == nil && log.Optional && !read.isExport && read.brokenList > 0 {
		err = errBroken
	}
	if err != nil && log.Optional && sortErr == nil {
		in.skipFile(log.Name, err)
		return nil
	} else if err != nil {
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

func (in *intake) skipFile(name string, cause error) {
	var note error
	if errors.Is(cause, errNotALog) {
		note = fmt.Errorf("%s is skipped, since it is not an audit log", name)
		in.stray = note
	} else {
		note = fmt.Errorf("%s cannot be read to its end: %w", name, cause)
		in.unreadable = note
	}
	if in.report.Coverage.SkippedFiles++; in.report.Coverage.SkippedFiles <= maxNamedFiles {
		in.note(note.Error())
	}
}

func (in *intake) addEvent(e *event) error {
	if e.caveat != "" {
		in.noteOnce(e.caveat)
	}
	if !in.period.holds(e.time) {
		return in.addOutside(e)
	}
	w := e.write(in.pods, in.refuser, &in.report.Coverage)
	if w == nil {
		return nil
	}
	in.sawWrite, in.sawPod, in.sawLowLevel = true, in.sawPod || w.Pod != nil, in.sawLowLevel || w.Lack == levelTooLow
	if (w.Kind == updated || w.Block != nil) && in.profile.Excludes(w.Namespace) {
		in.report.Coverage.Excluded++
		return nil
	}
	return in.sorter.add(w)
}

// addOutside keeps a write from outside the period for what it tells of the pod. One stamped
// after the period can still have been stored before one within it.
func (in *intake) addOutside(e *event) error {
	kind, isWrite := e.kind()
	if in.sawOutside = in.sawOutside || isWrite; isWrite && (kind == updated || kind == refused) {
		in.report.Coverage.OutsidePeriod++
	}
	if w := e.write(in.pods, in.refuser, new(Coverage)); w != nil && kind != refused {
		return in.sorter.add(w)
	}
	return nil
}

func (in *intake) foundDenial() bool { return in.report.Denied+in.report.BlockedDenied > 0 }

// couldNotLook is an error where a report of no denials would mislead.
func (in *intake) couldNotLook() error {
	const advice = "log pod writes at level RequestResponse, as manifests/audit-policy.yaml does"
	switch coverage := in.report.Coverage; {
	case in.foundDenial():
		return nil
	case in.brokenList != nil:
		return in.brokenList
	case in.malformed != nil && coverage.Judged == 0:
		return in.malformed
	case !in.sawWrite && in.sawOutside:
		return errors.New("the logs hold writes to pods, but none in the period that --since and --until give")
	case !in.sawWrite && coverage.SkippedFiles > 0:
		return fmt.Errorf("the logs hold no write to a pod, and %s: %w", coverage.Shortfall(), cmp.Or(in.unreadable, in.stray))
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

// doubt says why a report of no denials, though worth reading, is no all-clear.
func (in *intake) doubt() string {
	switch coverage := in.report.Coverage; {
	case in.foundDenial():
		return ""
	case coverage.BlockedJudged < coverage.Blocked:
		return fmt.Sprintf("%d of the requests that stillpod refused could not be judged, so the profile may still refuse them", coverage.Blocked-coverage.BlockedJudged)
	case in.unreadable != nil:
		return in.unreadable.Error()
	default:
		return ""
	}
}
