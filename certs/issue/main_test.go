package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestHalfACAIsNotReplaced(t *testing.T) {
	dir, expires := t.TempDir(), time.Now().Add(time.Hour)
	if err := errors.Join(issue(dir, expires, secret{}), os.Remove(filepath.Join(dir, "ca.key"))); err != nil {
		t.Fatal(err)
	}
	if err := issue(dir, expires, secret{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the missing key named", err)
	}
}
