//go:build slow

package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// overlay is the real sources with one file replaced.
type overlay struct {
	fs.FS
	changed fstest.MapFS
}

func (o overlay) ReadFile(name string) ([]byte, error) {
	if o.changed[name] != nil {
		return o.changed.ReadFile(name)
	}
	return fs.ReadFile(o.FS, name)
}

func TestAFaultInASourceIsNamed(t *testing.T) {
	const guard, rest = "internal/guards/deadline.cel", "\nkeys := allKeys\nsubject := ''"
	for _, test := range []struct{ file, source, want string }{
		{guard, "garbage", "guards/deadline.cel: after its comments, it must start with a definition"},
		{guard, "// a\nhint := (" + rest, "guards/deadline.cel:3:1: Syntax error"},
		{guard, "hint := object.spec.hostNetwrok" + rest, "undefined field 'hostNetwrok'"},
		{guard, "hint := 1" + rest, "hint must be a bool"},
		{guard, "hint := hint" + rest, "hint is used within itself"},
		{guard, "hint := true", "must define hint, keys and subject"},
		{guard, "hint := true\nlabelsChanged := true" + rest, "labelsChanged is defined already, in cel/pod.cel"},
	} {
		t.Run(test.want, func(t *testing.T) {
			t.Parallel()
			sources := overlay{os.DirFS(repository + "/validation/policy"), fstest.MapFS{test.file: {Data: []byte(test.source)}}}
			if _, err := build(sources); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}
