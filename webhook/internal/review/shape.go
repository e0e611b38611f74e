package review

import (
	"fmt"
	"reflect"
	"strings"
)

// A shape says how to treat each field of one struct type.
type shape struct {
	goType   reflect.Type
	fields   []field
	position map[string]int // in fields, by JSON name
}

type fields map[string]field

type field struct {
	// read is when to decode the field although it is the same in both pods.
	read decodeWhen
	// wakes is the circumstance that a change to the field brings about.
	wakes decodeWhen
	// skip leaves the field out even if it differs.
	skip bool
	// members is set for a struct that is split in the first pass over the body.
	members *shape
	// entries is set for a list of which only some fields are read.
	entries *shape
	// byPosition is set for a list that Kubernetes compares by position, so that what two
	// entries share can be left out even where the lists differ.
	byPosition bool
	// twin names the member beside this one that holds the other pod.
	twin string

	goType reflect.Type
	name   string
	key    []byte // the name in quotes, and a colon
	index  []int  // for reflect
}

// shapeOf panics if special names a field that the type lacks, which no build gets past a test with.
func shapeOf(structType reflect.Type, special fields) *shape {
	s := &shape{goType: structType, position: map[string]int{}}
	for _, structField := range reflect.VisibleFields(structType) {
		name, _, _ := strings.Cut(structField.Tag.Get("json"), ",")
		if name == "" || !inlinedAllTheWay(structType, structField.Index) {
			continue
		}
		f := special[name]
		f.goType, f.name, f.key, f.index = structField.Type, name, []byte(`"`+name+`":`), structField.Index
		s.position[name] = len(s.fields)
		s.fields = append(s.fields, f)
	}
	for name := range special {
		s.field(name)
	}
	return s
}

func (s *shape) field(name string) *field {
	at, known := s.position[name]
	if !known {
		panic(fmt.Sprintf("%v has no field %q", s.goType, name))
	}
	return &s.fields[at]
}

// wakes returns all that a change to the shape's fields can bring about.
func (s *shape) wakes() decodeWhen {
	var all decodeWhen
	for i := range s.fields {
		all |= s.fields[i].wakes
	}
	return all
}

// inlinedAllTheWay rules out fields promoted from an embedded struct with a JSON name, such as ObjectMeta.
func inlinedAllTheWay(structType reflect.Type, index []int) bool {
	for depth := 1; depth < len(index); depth++ {
		if name, _, _ := strings.Cut(structType.FieldByIndex(index[:depth]).Tag.Get("json"), ","); name != "" {
			return false
		}
	}
	return true
}

func (s *shape) readWhole() *shape {
	for i := range s.fields {
		s.fields[i].read = always
	}
	return s
}

// member returns one member of a split object, with its shape.
func (s *shape) member(object value, name string) (*shape, value) {
	return s.field(name).members, object.at(s.position[name])
}

// raw returns a member of a member of a split object.
func (s *shape) raw(object value, outer, inner string) []byte {
	outerShape, outerValue := s.member(object, outer)
	_, member := outerShape.member(outerValue, inner)
	return member.raw
}
