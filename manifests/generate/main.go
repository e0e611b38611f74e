// Command generate writes the webhook configurations that go with a policy file, so that what
// fails closed is exactly what its profiles deny. "make manifests" runs it.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stillpod/stillpod/validation/policy"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: generate MANIFESTS_DIRECTORY")
		os.Exit(2)
	}
	if err := generate(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func generate(dir string) error {
	loaded, err := policy.Load(filepath.Join(dir, "base", "policy.yaml"))
	if err != nil {
		return err
	}
	files, err := render(loaded)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return err
}
