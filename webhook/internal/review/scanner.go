package review

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// errSyntax stands in until diagnose has found the cause.
var errSyntax = errors.New("syntax error")

// A scanner steps through text that is already in memory. It reads only the punctuation between
// values itself, so that it can jump over one that it has seen. The library validates the rest.
type scanner struct {
	text     []byte
	at       int
	unquoted []byte
	decoder  jsontext.Decoder
	source   bytes.Buffer // which the decoder reads without copying
}

func (s *scanner) open(text []byte) { s.text, s.at = text, 0 }

// tokens returns a decoder for the text that is left.
func (s *scanner) tokens() *jsontext.Decoder {
	s.source = *bytes.NewBuffer(s.text[s.at:])
	// Looking for duplicate names is the slow part of scanning. split does it for the members
	// that it keeps, and typed decoding for everything inside them.
	s.decoder.Reset(&s.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &s.decoder
}

// peek returns the next byte that is not white space, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) take(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.at++
	return true
}

// more steps to the next entry of a list or an object, or else past its end. The first call
// is made at the opening bracket.
func (s *scanner) more(first bool, closing byte) (bool, error) {
	if first {
		s.at++
	}
	switch {
	case s.take(closing):
		return false, nil
	case first, s.take(','):
		return true, nil
	default:
		return false, errSyntax
	}
}

// hasEntry steps to entry i of a list that the first pass has validated, from entry i-1.
func (s *scanner) hasEntry(i int) bool {
	more, _ := s.more(i == 0, ']')
	return more
}

// skip steps over known, a valid value, if the same comes next.
func (s *scanner) skip(known jsontext.Value) bool {
	// A number can be the start of a longer one.
	if c := s.peek(); c != '"' && c != '{' && c != '[' || len(known) == 0 || !bytes.HasPrefix(s.text[s.at:], known) {
		return false
	}
	s.at += len(known)
	return true
}

func (s *scanner) value() (jsontext.Value, error) {
	s.peek()
	raw, err := s.tokens().ReadValue()
	if err != nil {
		return nil, errSyntax
	}
	s.at += len(raw)
	return s.text[s.at-len(raw) : s.at], nil
}

// name reads a member's name and its colon, and returns its position in shape. The API server
// writes members in the order of the fields, so those from position next on are tried first.
func (s *scanner) name(shape *shape, next int) (at int, known bool, err error) {
	if s.peek() != '"' || s.at+1 == len(s.text) {
		return 0, false, errSyntax
	}
	rest := s.text[s.at:]
	for at = next; at < len(shape.fields); at++ {
		if key := shape.fields[at].key; key[1] == rest[1] && bytes.HasPrefix(rest, key) {
			s.at += len(key)
			return at, true, nil
		}
	}
	quoted, err := s.value()
	if err != nil || !s.take(':') {
		return 0, false, errSyntax
	}
	s.unquoted, _ = jsontext.AppendUnquote(s.unquoted[:0], quoted) // Invalid UTF-8 is replaced.
	at, known = shape.position[string(s.unquoted)]
	return at, known, nil
}

// diagnose has the library say what is wrong with the text, and where.
func (s *scanner) diagnose() error {
	s.at = 0
	switch _, err := s.tokens().ReadValue(); {
	case err == nil:
		return errors.New("there is text after the review")
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	default:
		return err
	}
}
