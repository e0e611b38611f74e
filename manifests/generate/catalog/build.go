package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// catalog is the CEL as the package compile takes it.
type catalog struct {
	// Pieces holds the definitions that are exported.
	Pieces map[string]string `json:"pieces"`
	// Guards holds each guard's hint, changed, keys and subject.
	Guards map[string]map[string]string `json:"guards"`
}

// build compiles the sources, which are the directory validation/policy.
func build(sources fs.FS) (catalog, error) {
	built := catalog{map[string]string{}, map[string]map[string]string{}}
	c, err := newCompiler()
	if err != nil {
		return built, err
	}
	read := func(file string) definitions {
		all, err := readDefinitions(sources, file)
		c.fail(err)
		return all
	}
	shared := constants(c)
	general, _ := fs.Glob(sources, "cel/*.cel") // The patterns are well formed.
	keys, _ := fs.Glob(sources, "cel/keys/*.cel")
	for _, file := range slices.Concat(general, keys) {
		shared = c.with(shared, read(file))
	}
	if c.err != nil {
		return built, c.err
	}

	for name, d := range shared {
		if d.exported {
			built.Pieces[name] = c.piece(shared, name, cel.DynType)
		}
	}
	for _, g := range policy.Catalog() {
		file := "internal/guards/" + g.Name + ".cel"
		all := c.with(shared, read(file))
		define(c, all, "allKeys", g.AllKeys)
		define(c, all, "keysOfOthers", g.KeysOfOthers)
		define(c, all, "labelKeys", g.LabelKeys)
		define(c, all, "annotationKeys", g.AnnotationKeys)
		defineLookups(c, all, "valuesAtLabelKeys", g.LabelKeys)
		defineLookups(c, all, "valuesAtAnnotationKeys", g.AnnotationKeys)
		pieces := map[string]string{
			"hint": c.piece(all, "hint", cel.BoolType), "changed": c.piece(all, "changed", cel.BoolType),
			"keys": c.piece(all, "keys", cel.ListType(cel.DynType)), "subject": c.piece(all, "subject", cel.StringType),
		}
		if pieces["hint"] == "" || pieces["keys"] == "" || pieces["subject"] == "" {
			c.fail(errors.New(file + " must define hint, keys and subject"))
		}
		built.Guards[g.Name] = pieces
	}
	return built, c.err
}

// constants are the facts that the CEL takes from the Go.
func constants(c *compiler) definitions {
	all := definitions{}
	for name, value := range policy.Limits() {
		define(c, all, "limit."+name, value)
	}
	define(c, all, "controlPlaneUsers", policy.ControlPlaneUsers())
	define(c, all, "knownSubresources", validation.KnownSubresources())
	define(c, all, "tooLong", policy.TooLong)
	return all
}

// defineLookups defines name(entries), which lists a map's optional values at some keys, with no loop.
func defineLookups(c *compiler, all definitions, name string, keys []string) {
	var lookups []string
	for _, key := range keys {
		lookups = append(lookups, fmt.Sprintf("entries[?%q]", key))
	}
	body, err := parse(name, "["+strings.Join(lookups, ", ")+"]")
	c.fail(errors.Join(err, all.add(name, definition{file: "the Go", parameters: []string{"entries"}, body: body})))
}
