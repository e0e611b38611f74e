package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/cel-go/cel"
)

const repository = "../../.."

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	files, err := render(repository)
	if err != nil || len(files) == 0 {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(repository, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v); run make manifests", name, err)
		}
	}
}

func TestLowering(t *testing.T) {
	const always = "[optional.none()].map(always, "
	for source, want := range map[string]string{
		"it := cel.bind(a, 1, a + a)":                                   "[1].map(a, a + a)[0]",
		"it := twice(1 + 2) // a comment\r\ntwice(n) := n * 2\r\n":      "(1 + 2) * 2",
		"it := cel.bind(a, 1, add(a))\nadd(n) := cel.bind(a, 2, a + n)": "[1].map(a, [2].map(a2, a2 + a)[0])[0]",
		"it := any(x, x > 1)\nany(v, test) := [1].exists(v, test)":      "[1].exists(x, x > 1)",
		"it := !HOLE && size(OTHER) in LIST":                            "!(<HOLE>) && size(<OTHER>) in <LIST>",
		// Without longLoop the cost in steps is the same, and the time is quadratic.
		"it := object.spec.containers.map(c, 1)":                  always + "object.spec.containers.map(c, always.orValue(true), 1))[0]",
		"it := groups.filter(g, g == '' || g == 'a')":             always + `groups.filter(g, always.orValue(true) && (g == "" || g == "a")))[0]`,
		"it := groups.all(i, g, i > 0)":                           always + "groups.all(i, g, always.orValue(true) && i > 0))[0]",
		"it := groups.transformMap(i, g, groups.exists(h, true))": always + "groups.transformMap(i, g, always.orValue(true), groups.exists(h, always.orValue(true) && true)))[0]",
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
