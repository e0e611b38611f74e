//go:build slow

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheSelfSignedCurlCommandWorksAsPrinted(t *testing.T) {
	temporary := t.TempDir() + "/it's here"
	must(t, os.Mkdir(temporary, 0o700))
	t.Setenv("TMPDIR", temporary)
	s := &server{}
	s.start(t, "--self-signed")
	printed, err := os.ReadFile(s.stdout)
	must(t, err)
	command := strings.Split(string(printed), "\n")[2]

	curl := exec.Command("sh", "-c", command)
	curl.Env = append(os.Environ(), "no_proxy=*")
	output, err := curl.CombinedOutput()
	if err != nil || strings.Contains(command, " -k") || !bytes.Contains(output, []byte(`"allowed":true`)) {
		t.Errorf("%s: %v\n%s", command, err, output)
	}
	must(t, s.process.Process.Signal(os.Interrupt))
	must(t, s.process.Wait())
	if left, _ := os.ReadDir(temporary); strings.Contains(fmt.Sprint(left), "stillpod") {
		t.Errorf("%v was left behind", left)
	}
}
