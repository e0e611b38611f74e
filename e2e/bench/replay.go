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

	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation/replay"
)

func (b *bench) replay() error {
	fmt.Printf("%8s %10s %15s %8s %8s\n", "log", "live pods", "updates judged", "CPU", "peak")
	for _, size := range []struct{ bytes, livePods int }{{100e6, 1000}, {1000e6, 1000}, {1000e6, 10_000}} {
		var output bytes.Buffer
		command := exec.Command(b.binary, "replay", "-", "-o", "json")
		command.Stdout, command.Stderr = &output, os.Stderr
		stdin, err := command.StdinPipe()
		if err := errors.Join(err, command.Start()); err != nil {
			return err
		}
		writeErr := writeAuditLog(stdin, size.bytes, size.livePods)
		peak, peakErr := peakMiB(command.Process.Pid) // It has read all but what the pipe holds.
		var report replay.Report
		if err := errors.Join(writeErr, peakErr, stdin.Close(), command.Wait(), json.Unmarshal(output.Bytes(), &report)); err != nil {
			return err
		}
		used := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		fmt.Printf("%5d MB %10d %15d %6.1f s %4.0f MiB\n", size.bytes/1e6, size.livePods, report.Coverage.Judged, used.Seconds(), peak)
	}
	return nil
}

// writeAuditLog takes the live pods in turn through a create, eight image swaps and a delete,
// and then replaces them.
func writeAuditLog(to io.Writer, size, livePods int) error {
	const life = 10
	pod, err := capturedPod()
	if err != nil {
		return err
	}
	pod.ManagedFields, pod.Finalizers = nil, nil
	out := bufio.NewWriter(to)
	for i, written := 0, 0; written < size; i++ {
		age, verb := i/livePods%life, "patch"
		switch age {
		case 0:
			verb = "create"
		case life - 1:
			verb = "delete"
		}
		pod.Name = fmt.Sprintf("web-%d-%d", i/livePods/life, i%livePods)
		pod.UID, pod.ResourceVersion, pod.Generation = types.UID(pod.Name), fmt.Sprint(i+1), int64(age+1)
		pod.Spec.Containers[0].Image = fmt.Sprint("example.com/web:", age)
		object, marshalErr := json.Marshal(pod)
		n, err := fmt.Fprintf(out, `{"kind":"Event","level":"RequestResponse","stage":"ResponseComplete","verb":%q,"user":{"username":"developer"},`+
			`"objectRef":{"resource":"pods","namespace":%q,"name":%q},"responseStatus":{"code":200},"responseObject":%s}`+"\n", verb, pod.Namespace, pod.Name, object)
		if err := errors.Join(marshalErr, err); err != nil {
			return err
		}
		written += n
	}
	return out.Flush()
}
