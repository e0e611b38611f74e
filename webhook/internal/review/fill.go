package review

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A decoding is the state of one call to Decode. It is reused, to keep its scratch space.
type decoding struct {
	budget
	options  json.Options
	occasion occasion

	scanner, oldList, newList scanner
	values                    []value
}

// fillStruct decodes what differs between two split objects, and what is read although it is the same.
func (s *decoding) fillStruct(shape *shape, a, b value, old, new reflect.Value) error {
	for _, v := range []value{a, b} {
		if v.raw != nil && !v.isObject() && v.raw.Kind() != 'n' {
			return &fieldError{problem: "must be an object"}
		}
	}
	unchanged := bytes.Equal(a.raw, b.raw)
	for i := range shape.fields {
		f := &shape.fields[i]
		unread := f.members == nil && f.read&s.occasion == 0
		if f.skip || unchanged && unread {
			continue
		}
		x, y := a.at(i), b.at(i)
		if x.raw == nil && y.raw == nil {
			continue
		}
		var err error
		switch same := bytes.Equal(x.raw, y.raw); {
		case f.members != nil:
			err = s.fillStruct(f.members, x, y, old.FieldByIndex(f.index), new.FieldByIndex(f.index))
		case same && unread:
		case same:
			err = s.fillShared(f, x.raw, old.FieldByIndex(f.index), new.FieldByIndex(f.index))
		default:
			err = s.fillDiffering(f, x.raw, y.raw, old.FieldByIndex(f.index), new.FieldByIndex(f.index))
		}
		if err != nil {
			return within(f.name, err)
		}
	}
	return nil
}

func (s *decoding) fillShared(f *field, raw jsontext.Value, old, new reflect.Value) error {
	var err error
	if f.entries != nil && raw.Kind() == '[' {
		_, err = s.fillEntries(f.entries, raw, nil, old, old)
	} else {
		err = s.decode(raw, old)
	}
	new.Set(old)
	return err
}

func (s *decoding) fillDiffering(f *field, a, b jsontext.Value, old, new reflect.Value) error {
	if f.byPosition && a.Kind() == '[' && b.Kind() == '[' {
		if aligned, err := s.fillEntries(f.entries, a, b, old, new); aligned || err != nil {
			return err
		}
		old.SetZero()
		new.SetZero()
	}
	if err := s.decode(a, old); err != nil {
		return err
	}
	return s.decode(b, new)
}

// fillEntries fills two lists entry by entry, or one if b is nil. It gives up on lists whose
// names are missing or do not line up, since their entries are not compared by position.
func (s *decoding) fillEntries(entry *shape, a, b jsontext.Value, old, new reflect.Value) (aligned bool, err error) {
	s.oldList.open(a)
	s.newList.open(b)
	next := func(from *scanner, list reflect.Value, twin value) (value, error) {
		// A list that grows by doubling is briefly held three times over.
		if err := s.spend(3 * int(list.Type().Elem().Size())); err != nil {
			return value{}, err
		}
		if list.Len() == list.Cap() {
			list.Grow(2)
		}
		list.SetLen(list.Len() + 1)
		return s.split(from, &field{members: entry}, twin)
	}
	for i, scratch := 0, len(s.values); ; i++ {
		// The first pass has validated both lists.
		moreOld, _ := s.oldList.more(i == 0, ']')
		moreNew := moreOld
		if b != nil {
			moreNew, _ = s.newList.more(i == 0, ']')
		}
		if !moreOld || !moreNew {
			return moreOld == moreNew, nil
		}
		s.values = s.values[:scratch]
		x, err := next(&s.oldList, old, value{})
		y := x
		if b != nil && err == nil {
			y, err = next(&s.newList, new, x)
		}
		if err != nil {
			return false, err
		}
		name := x.at(entry.position["name"]).raw
		named := name.Kind() == '"' && len(name) > len(`""`)
		if b != nil && (!named || !bytes.Equal(name, y.at(entry.position["name"]).raw)) {
			return false, nil
		}
		if err := s.fillStruct(entry, x, y, old.Index(i), new.Index(i)); err != nil {
			return false, within(strconv.Itoa(i), err)
		}
	}
}

// decode is the plain, typed decoding of one value.
func (s *decoding) decode(raw jsontext.Value, into reflect.Value) error {
	if raw == nil {
		return nil
	}
	if err := s.reserve(raw, into); err != nil {
		return err
	}
	// Most of what is read is a string with no escapes.
	if into.Kind() == reflect.String && raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0 && utf8.Valid(raw) {
		into.SetString(string(raw[1 : len(raw)-1]))
		return nil
	}
	err := json.Unmarshal(raw, into.Addr().Interface(), s.options)
	if err == nil {
		return nil
	}
	// The library's own text can quote the value, which may be a secret.
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return &fieldError{pointer: string(semantic.JSONPointer), problem: fmt.Sprintf("is not a valid %v", semantic.GoType)}
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return &fieldError{pointer: string(syntactic.JSONPointer), problem: "is a " + syntactic.Err.Error()}
	}
	return err
}

// A fieldError gathers its place on the way out, so that finding no error costs nothing.
type fieldError struct{ pointer, problem string }

func (e *fieldError) Error() string {
	if e.pointer == "" {
		return "the body " + e.problem
	}
	return "the value at " + e.pointer + " " + e.problem
}

func within(name string, err error) error {
	if fieldErr, ok := errors.AsType[*fieldError](err); ok {
		fieldErr.pointer = "/" + name + fieldErr.pointer
	}
	return err
}
