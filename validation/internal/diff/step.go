package diff

import (
	"reflect"
	"strings"
)

// Step leads from a struct, a list or a map to one of its members. It stays unrendered until a
// difference is found, since most fields have none.
type Step struct {
	Parent reflect.Type
	// Index is that of a struct field or a list entry, and Key that of a map entry.
	Index int
	Key   string
	// Old and New are the member's values. One that a map lacks is invalid.
	Old, New reflect.Value
}

// Name returns the member's name in JSON, which a list entry and an inlined struct lack.
func (s Step) Name() string {
	if s.Parent.Kind() != reflect.Struct {
		return s.Key
	}
	name, _, _ := strings.Cut(s.Parent.Field(s.Index).Tag.Get("json"), ",")
	return name
}

// OmitsEmpty reports whether JSON leaves the member out when it is zero.
func (s Step) OmitsEmpty() bool {
	return s.Parent.Kind() == reflect.Struct && strings.Contains(s.Parent.Field(s.Index).Tag.Get("json"), ",omitempty")
}
