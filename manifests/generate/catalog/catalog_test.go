package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/cel-go/cel"
)

const repository = "../../.."

func TestTheCatalogIsCurrent(t *testing.T) {
	want, err := render(repository)
	got, readErr := os.ReadFile(filepath.Join(repository, catalogPath))
	if err := errors.Join(err, readErr); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s is out of date (%v); run make manifests", catalogPath, err)
	}
}

func TestLowering(t *testing.T) {
	for source, want := range map[string]string{
		"it := cel.bind(a, 1, a + a)":                                   "[1].map(a, a + a)[0]",
		"it := twice(1 + 2) // a comment\r\ntwice(n) := n * 2\r\n":      "(1 + 2) * 2",
		"it := cel.bind(a, 1, add(a))\nadd(n) := cel.bind(a, 2, a + n)": "[1].map(a, [2].map(a2, a2 + a)[0])[0]",
		"it := any(x, x > 1)\nany(v, test) := [1].exists(v, test)":      "[1].exists(x, x > 1)",
		"it := !HOLE && size(OTHER) in LIST":                            "!(<HOLE>) && size(<OTHER>) in <LIST>",
	} {
		c, err := newCompiler()
		all, readErr := readDefinitions(fstest.MapFS{"a.cel": {Data: []byte(source)}}, "a.cel")
		if err != nil || readErr != nil {
			t.Fatal(err, readErr)
		}
		if got := strings.ReplaceAll(c.piece(all, "it", cel.DynType), "\n", " "); got != want || c.err != nil {
			t.Errorf("%s: got %s, and %v", source, got, c.err)
		}
	}
}
