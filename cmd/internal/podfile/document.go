package podfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/stillpod/stillpod/validation/yamlnode"
)

// ReadDocuments returns those of a YAML or JSON file that are not empty.
func ReadDocuments(path string, stdin io.Reader) ([]Document, error) {
	data, err := readText(path, stdin)
	if err != nil {
		return nil, err
	}
	documents, err := yamlDocuments(data)
	return slices.DeleteFunc(documents, func(d Document) bool { return bytes.HasPrefix(d.JSON, []byte("null")) }), err
}

// Line returns that of the value at a path, or of the nearest one above it that is there.
func (d Document) Line(at jsontext.Pointer) int {
	node, line := d.root, d.root.Line
	for token := range at.Tokens() {
		node = yamlnode.Resolved(node)
		if i, err := strconv.Atoi(token); node.Kind == yaml.SequenceNode && err == nil && i < len(node.Content) {
			node, line = node.Content[i], node.Content[i].Line
			continue
		} else if node.Kind != yaml.MappingNode {
			break
		}
		entries, _ := yamlnode.Entries(node) // It has been read once.
		i := slices.IndexFunc(entries, func(e yamlnode.Entry) bool { return yamlnode.Resolved(e.Key).Value == token })
		if i < 0 {
			break
		}
		node, line = entries[i].Value, entries[i].Key.Line
	}
	return line
}

// DecodeStrictly decodes a value that stands at a path in a document. An error has its line.
func DecodeStrictly[T any](d Document, at jsontext.Pointer, value jsontext.Value, into *T) error {
	err := unmarshal(value, into, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	} else if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		at += semantic.JSONPointer
	}
	return fmt.Errorf("line %d: %w", d.Line(at), reword(err))
}
