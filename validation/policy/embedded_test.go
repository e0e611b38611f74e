package policy

import (
	"io/fs"
	"testing"
)

func TestEachBuiltInFileReadsCleanly(t *testing.T) {
	presets, _ := fs.Glob(embedded, "presets/*")
	for _, name := range append(presets, "builtin.yaml") {
		content, _ := embedded.ReadFile(name)
		if d := newDocument(); d.read(File{name, content}) != nil || d.warnings != nil {
			t.Errorf("%v %q", newDocument().read(File{name, content}), d.warnings)
		}
	}
}
