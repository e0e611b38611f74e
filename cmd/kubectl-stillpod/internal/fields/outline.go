package fields

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// An outline is a pod's spec as Kubernetes prints it for a diff: JSON with Go's field names and
// every field, indented by one space a level. Kubernetes prints its internal type, which differs
// from the public one in a few fields, so the lines are close and not exact.
type outline []line

type line struct {
	text string // with no comma
	// inside is the innermost object or list that is still open after this line.
	inside *node
}

type node struct {
	parent *node
	depth  int
	path   string
	kind   reflect.Type
}

func outlineOf(spec *corev1.PodSpec) outline {
	var o outline
	o.add(&node{depth: -1}, "", "spec", reflect.ValueOf(spec))
	return o
}

func (o *outline) add(parent *node, key, path string, value reflect.Value) {
	for value.Kind() == reflect.Pointer && !value.IsNil() {
		value = value.Elem()
	}
	n := &node{parent: parent, depth: parent.depth + 1, path: path, kind: value.Type()}
	indent := strings.Repeat(" ", n.depth)
	lead := indent
	if key != "" {
		lead += `"` + key + `": `
	}
	_, encodesItself := value.Interface().(json.Marshaler)
	switch kind := value.Kind(); {
	case kind == reflect.Struct && !encodesItself:
		*o = append(*o, line{lead + "{", n})
		for _, field := range reflect.VisibleFields(value.Type()) {
			if !field.Anonymous && field.IsExported() {
				o.add(n, field.Name, n.child(field.Name), value.FieldByIndex(field.Index))
			}
		}
		*o = append(*o, line{indent + "}", parent})
	case kind == reflect.Map && value.Len() > 0:
		*o = append(*o, line{lead + "{", n})
		keys := value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			o.add(n, key.String(), n.child(key.String()), value.MapIndex(key))
		}
		*o = append(*o, line{indent + "}", parent})
	case kind == reflect.Slice && value.Len() > 0:
		*o = append(*o, line{lead + "[", n})
		for i := range value.Len() {
			o.add(n, "", fmt.Sprintf("%s[%d]", path, i), value.Index(i))
		}
		*o = append(*o, line{indent + "]", parent})
	default:
		text, _ := json.Marshal(value.Interface()) // It came from the API, so it can be encoded.
		*o = append(*o, line{lead + string(text), parent})
	}
}

// child returns the API's path for a key as the diff spells it, or the node's own if it has no such child.
func (n *node) child(key string) string {
	switch {
	case key != "" && n.kind.Kind() == reflect.Map:
		return n.path + "[" + key + "]"
	case n.kind.Kind() == reflect.Struct:
		if field, known := n.kind.FieldByName(key); known {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			return n.path + "." + name
		}
	}
	return n.path
}

func (n *node) isList() bool { return n.kind.Kind() == reflect.Slice }
