package review

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// A value is a piece of the body. A split object also has its members, by position in its shape.
type value struct {
	raw     jsontext.Value
	members []value
}

func (v value) isObject() bool { return v.members != nil }

func (v value) at(position int) value {
	if !v.isObject() {
		return value{}
	}
	return v.members[position]
}

// A scanner tokenizes text that is already in memory.
type scanner struct {
	decoder jsontext.Decoder
	source  bytes.Buffer // which the decoder reads without copying
	text    []byte
}

func (s *scanner) open(text []byte) {
	s.text, s.source = text, *bytes.NewBuffer(text)
	// Looking for duplicate names is the slow part of scanning. split does it for the members
	// that it keeps, and typed decoding for everything inside them.
	s.decoder.Reset(&s.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// since returns the last length bytes that were read.
func (s *scanner) since(length int) jsontext.Value {
	end := int(s.decoder.InputOffset())
	return s.text[end-length : end]
}

// splitBody makes the only pass over the whole body.
func (s *decoding) splitBody(envelope *shape, body []byte) (value, error) {
	s.scanner.open(body)
	top, err := s.split(&s.scanner, envelope)
	if errors.Is(err, io.EOF) {
		return value{}, errors.New("it is empty")
	} else if err != nil {
		return value{}, err
	}
	if _, err := s.scanner.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return value{}, errors.New("there is text after the review")
	}
	return top, nil
}

// split reads the next value. If that is an object and has a shape, it notes where each known member is.
func (s *decoding) split(from *scanner, shape *shape) (value, error) {
	decoder := &from.decoder
	if shape == nil || decoder.PeekKind() != '{' {
		raw, err := decoder.ReadValue()
		return value{raw: from.since(len(raw))}, err
	}
	if _, err := decoder.ReadToken(); err != nil {
		return value{}, err
	}
	start := decoder.InputOffset() - 1
	members := s.allocate(len(shape.fields))
	for decoder.PeekKind() != '}' {
		quoted, err := decoder.ReadValue()
		if err != nil {
			return value{}, err
		}
		at, known := shape.position[string(unquote(quoted))]
		switch {
		case !known:
			_, err = decoder.ReadValue()
		case members[at].raw != nil:
			err = fmt.Errorf("the member %q appears twice", shape.fields[at].name)
		default:
			members[at], err = s.split(from, shape.fields[at].members)
		}
		if err != nil {
			return value{}, err
		}
	}
	_, err := decoder.ReadToken()
	return value{raw: from.text[start:decoder.InputOffset()], members: members}, err
}

// unquote takes a string that the tokenizer has accepted.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	unquoted, _ := jsontext.AppendUnquote(nil, quoted) // Invalid UTF-8 is replaced.
	return unquoted
}

// allocate takes room for an object's members from the scratch space.
func (s *decoding) allocate(count int) []value {
	start := len(s.values)
	s.values = append(s.values, make([]value, count)...)
	return s.values[start:len(s.values):len(s.values)]
}
