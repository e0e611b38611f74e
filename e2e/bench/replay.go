package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation/replay"
)

// replayLimitMiB is what a log of any size and order has to be read within.
const replayLimitMiB = 128

// An auditLog describes one to generate.
type auditLog struct {
	bytes, livePods int
	// asExport makes it one array on one line, newest first.
	asExport bool
	// keyLength, if set, gives every update an image of that length that no other has, and each pod
	// its own writer. The profile is then protect, and a policy is suggested too.
	keyLength int
}

func (b *bench) replay() error {
	fmt.Printf("%8s %-32s %10s %15s %8s %8s\n", "log", "shape", "live pods", "updates judged", "CPU", "peak")
	for _, log := range []auditLog{
		{100e6, 1000, false, 0}, {1000e6, 1000, false, 0}, {1000e6, 1000, true, 0}, {1000e6, 50_000, true, 0},
		{1000e6, 1000, false, 40}, {1000e6, 1000, false, 10_000},
	} {
		shape, flags := map[bool]string{false: "lines, oldest first", true: "array, newest first"}[log.asExport], []string{"-o=json"}
		if log.keyLength > 0 {
			shape, flags = fmt.Sprintf("distinct keys of %d bytes", log.keyLength), append(flags, "--profile=protect")
		}
		output, used, peak, err := b.runReplay(log, append([]string{"replay"}, flags...)...)
		var report replay.Report
		if err := errors.Join(err, json.Unmarshal(output, &report)); err != nil {
			return err
		}
		fmt.Printf("%5d MB %-32s %10d %15d %6.1f s %4.0f MiB\n", log.bytes/1e6, shape, log.livePods, report.Coverage.Judged, used.Seconds(), peak)
		counted := 0
		for _, group := range append(report.Groups, report.Folded...) {
			counted += group.Count
		}
		if report.Coverage.Judged != report.Coverage.Updates || counted != report.Coverage.Updates {
			return fmt.Errorf("want every update judged and counted; %d are counted, and the coverage is %+v", counted, report.Coverage)
		}
		if log.keyLength > 0 {
			if _, used, peak, err = b.runReplay(log, "replay", "--profile=protect", "--suggest"); err != nil {
				return err
			}
			fmt.Printf("%8s %-32s %26s %6.1f s %4.0f MiB\n", "", "the same, with --suggest", "", used.Seconds(), peak)
		}
		if log.livePods == 1000 {
			if output, used, peak, err = b.runReplay(log, "history"); err != nil {
				return err
			}
			fmt.Printf("%8s %-32s %26d %6.1f s %4.0f MiB\n", "", "the same, through history", bytes.Count(output, []byte("\n"))-1, used.Seconds(), peak)
		}
	}
	return nil
}

func (b *bench) runReplay(log auditLog, flags ...string) (output []byte, cpu time.Duration, peak float64, err error) {
	var stdout bytes.Buffer
	command := exec.Command(b.binary, append(flags, "-")...)
	command.Stdout, command.Stderr = &stdout, os.Stderr
	stdin, err := command.StdinPipe()
	if err := errors.Join(err, command.Start()); err != nil {
		return nil, 0, 0, err
	}
	err = errors.Join(log.write(stdin), stdin.Close())
	peak = finalPeakMiB(command.Process.Pid)
	const denied = 1
	if waitErr := command.Wait(); command.ProcessState.ExitCode() != denied {
		err = errors.Join(err, waitErr)
	}
	if peak == 0 || peak > replayLimitMiB {
		err = errors.Join(err, fmt.Errorf("%+v with %v took %.0f MiB; want at most %d", log, flags, peak, replayLimitMiB))
	}
	return stdout.Bytes(), command.ProcessState.UserTime() + command.ProcessState.SystemTime(), peak, err
}

// finalPeakMiB follows a process to its end. Its rusage would not do: that starts from its parent's peak.
func finalPeakMiB(pid int) (last float64) {
	for peak, err := peakMiB(pid); err == nil; peak, err = peakMiB(pid) {
		last = peak
		time.Sleep(10 * time.Millisecond)
	}
	return last
}

// write takes the live pods in turn through a create, eight image swaps and a delete, and then
// replaces them.
func (l auditLog) write(to io.Writer) error {
	pod, err := capturedPod()
	if err != nil {
		return err
	}
	pod.ManagedFields, pod.Finalizers = nil, nil
	first, err := l.event(pod, 0)
	if err != nil {
		return err
	}
	before, between, after := "", "\n", "\n"
	if l.asExport {
		before, between, after = "[", ",", "]"
	}
	out := bufio.NewWriter(to)
	for n, count := 0, l.bytes/len(first); n < count; n, before = n+1, between {
		i := n
		if l.asExport {
			i = count - 1 - n
		}
		event, marshalErr := l.event(pod, i)
		if _, err := out.WriteString(before + event); err != nil || marshalErr != nil {
			return errors.Join(marshalErr, err)
		}
	}
	_, err = out.WriteString(after)
	return errors.Join(err, out.Flush())
}

func (l auditLog) event(pod *corev1.Pod, i int) (string, error) {
	const life = 10
	age, verb := i/l.livePods%life, "patch"
	switch age {
	case 0:
		verb = "create"
	case life - 1:
		verb = "delete"
	}
	pod.Name = fmt.Sprintf("web-%d-%d", i/l.livePods/life, i%l.livePods)
	pod.UID, pod.ResourceVersion, pod.Generation = types.UID(pod.Name), fmt.Sprint(i+1), int64(age+1)
	pod.Spec.Containers[0].Image = fmt.Sprint("example.com/web:", age)
	user := "developer"
	if l.keyLength > 0 {
		pod.Spec.Containers[0].Image, user = fmt.Sprintf("%0*d", l.keyLength, i), pod.Name
	}
	object, err := json.Marshal(pod)
	at := pod.CreationTimestamp.Add(time.Duration(i) * time.Millisecond).UTC().Format(metav1.RFC3339Micro)
	return fmt.Sprintf(`{"kind":"Event","level":"RequestResponse","stage":"ResponseComplete","verb":%q,"user":{"username":%q},`+
		`"objectRef":{"resource":"pods","namespace":%q,"name":%q},"responseStatus":{"code":200},"responseObject":%s,"stageTimestamp":%q,`+
		`"annotations":{"stillpod-report-protect/exempt":"stillpod's profile protect exempts this change. Guard image: a reason. [stillpod profile=protect guards=image]"}}`,
		verb, user, pod.Namespace, pod.Name, object, at), err
}
