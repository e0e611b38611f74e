package podfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/stillpod/stillpod/validation/yamlnode"
)

const (
	// maxAliased is how much aliases may add to a file. It is the most that the API server takes in one write.
	maxAliased = 3 << 20
	// bytesPerValue is what even an empty value counts for.
	bytesPerValue = 16
	maxAliasDepth = 100
)

// A Document is one of a YAML stream, as JSON and with its lines.
type Document struct {
	JSON jsontext.Value
	root *yaml.Node
}

// yamlDocuments returns each document of a YAML stream.
//
// sigs.k8s.io/yaml would do this in one call, but it lets a merge key override an entry's own keys,
// puts no bound on an aliased string, and quotes values in its errors.
func yamlDocuments(data []byte) ([]Document, error) {
	var documents []Document
	var c converter
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(data, err)
		}
		var out bytes.Buffer
		c.out = jsontext.NewEncoder(&out, jsontext.AllowInvalidUTF8(true))
		if err := c.write(document.Content[0]); err != nil {
			return nil, err
		}
		documents = append(documents, Document{out.Bytes(), document.Content[0]})
	}
}

// syntaxError rewords the parser's one error that quotes the file. It comes without a line.
func syntaxError(data []byte, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "yaml: unknown anchor '")
	if !unknown {
		cause := "is not valid YAML or JSON: " + strings.TrimPrefix(err.Error(), "yaml: ")
		if strings.Contains(cause, "UTF-8") || strings.Contains(cause, "control characters") {
			cause += "; save the file as UTF-8, or as UTF-16 with a byte order mark"
		}
		return errors.New(cause)
	}
	const cause = "a value that starts with * is an alias, and this one names no anchor; if it is text, put it in quotes"
	name = strings.TrimSuffix(name, "' referenced")
	alias := regexp.MustCompile(`(^\s*|[:?-]\s+|[\[{,]\s*)\*` + regexp.QuoteMeta(name[:min(len(name), 100)]))
	line := 0
	for text := range bytes.Lines(data) {
		line++
		if code, _, _ := bytes.Cut(text, []byte("# ")); alias.Match(code) {
			return fmt.Errorf("line %d: %s", line, cause)
		}
	}
	return errors.New(cause)
}

type converter struct {
	out *jsontext.Encoder
	// depth counts the aliases being expanded, and aliased what all of them have added.
	depth, aliased int
}

func (c *converter) write(node *yaml.Node) error {
	if err := c.count(node); err != nil {
		return err
	}
	switch node.Kind {
	case yaml.AliasNode:
		if c.depth == maxAliasDepth {
			return fmt.Errorf("line %d: an alias contains itself, or aliases are nested more than %d deep", node.Line, maxAliasDepth)
		}
		c.depth++
		defer func() { c.depth-- }()
		return c.write(node.Alias)
	case yaml.SequenceNode:
		err := c.out.WriteToken(jsontext.BeginArray)
		for i := 0; err == nil && i < len(node.Content); i++ {
			err = c.write(node.Content[i])
		}
		return c.end(jsontext.EndArray, err)
	case yaml.MappingNode:
		err := c.out.WriteToken(jsontext.BeginObject)
		if err == nil {
			err = c.writeMembers(node)
		}
		return c.end(jsontext.EndObject, err)
	default:
		token, err := scalar(node)
		return c.end(token, err)
	}
}

func (c *converter) end(token jsontext.Token, err error) error {
	if err != nil {
		return err
	}
	return c.out.WriteToken(token)
}

func (c *converter) count(node *yaml.Node) error {
	if c.depth > 0 {
		c.aliased += bytesPerValue + len(node.Value)
	}
	if c.aliased > maxAliased {
		return fmt.Errorf("line %d: aliases expand to more than %d MiB", node.Line, maxAliased>>20)
	}
	return nil
}

func (c *converter) writeMembers(mapping *yaml.Node) error {
	entries, err := yamlnode.Entries(mapping)
	if err != nil {
		return err
	}
	written := map[string]bool{}
	for _, entry := range entries {
		key := yamlnode.Resolved(entry.Key)
		if key != entry.Key {
			c.aliased += len(key.Value)
		}
		switch {
		case key.Kind != yaml.ScalarNode:
			return fmt.Errorf("line %d: a key must be text; if this is a template such as {{ x }}, render it or put it in quotes", entry.Key.Line)
		case written[key.Value]:
			return fmt.Errorf("line %d: %s already set", entry.Key.Line, describeKey(key.Value))
		}
		written[key.Value] = true
		if err := c.end(jsontext.String(key.Value), c.count(key)); err != nil {
			return err
		} else if err := c.write(entry.Value); err != nil {
			return err
		}
	}
	return nil
}

// scalar reads a value as kubectl does, which is YAML 1.1 with dates left as text.
func scalar(node *yaml.Node) (token jsontext.Token, err error) {
	var (
		truth  bool
		whole  int64
		number float64
		text   string
	)
	const longestBoolean = len("false")
	switch tag := node.ShortTag(); {
	case tag == "!!null":
		return jsontext.Null, nil
	case (tag == "!!bool" || tag == "!!str" && node.Style == 0) && len(node.Value) <= longestBoolean && node.Decode(&truth) == nil:
		return jsontext.Bool(truth), nil
	case tag == "!!int" && node.Decode(&whole) == nil:
		return jsontext.Int(whole), nil
	case (tag == "!!int" || tag == "!!float") && node.Decode(&number) == nil && !math.IsNaN(number) && !math.IsInf(number, 0):
		return jsontext.Float(number), nil
	case tag == "!!binary" && node.Decode(&text) == nil:
		return jsontext.String(text), nil
	case tag == "!!bool", tag == "!!int", tag == "!!float", tag == "!!binary":
		return token, fmt.Errorf("line %d: the value is not a %s that JSON can hold; if it is text, put it in quotes", node.Line, tag)
	default:
		return jsontext.String(node.Value), nil
	}
}
