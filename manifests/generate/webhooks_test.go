package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation/policy"
)

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	loaded, err := policy.Load("../base/policy.yaml")
	if err != nil {
		t.Fatal(err)
	}
	files, err := render(loaded)
	if err != nil || len(files) == 0 {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join("..", name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v); run make manifests", name, err)
		}
	}
}

func TestAProfileCannotTakeTheLabelValueOff(t *testing.T) {
	loaded, err := policy.Parse([]byte("{apiVersion: stillpod.dev/v1, kind: Policy, profiles: {'off': {}}}"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := render(loaded); err == nil || !strings.Contains(err.Error(), "cannot be named off") {
		t.Errorf("got %v", err)
	}
}
