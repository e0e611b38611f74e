package review

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A decoding is the state of one call to Decode. It is reused, to keep its scratch space.
type decoding struct {
	budget
	options json.Options
	// current is what is being decoded for. A pass notes what else its changes call for in
	// woken, and what its omissions were meant for in passedOver.
	current, woken, passedOver decodeWhen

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
		unread := f.members == nil && f.read&s.current == 0
		if f.skip {
			continue
		}
		if unchanged && unread {
			s.passedOver |= f.read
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
			s.passedOver |= f.read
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
		err = s.fillEntries(f.entries, raw, old)
	} else {
		err = s.decode(raw, old)
	}
	new.Set(old)
	return err
}

func (s *decoding) fillDiffering(f *field, a, b jsontext.Value, old, new reflect.Value) error {
	s.woken |= f.wakes
	if f.byPosition {
		if aligned, err := s.fillPairs(f.entries, a, b, old, new); aligned || err != nil {
			return err
		}
		s.woken |= f.entries.wakes()
		old.SetZero()
		new.SetZero()
	}
	if err := s.decode(a, old); err != nil {
		return err
	}
	return s.decode(b, new)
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
