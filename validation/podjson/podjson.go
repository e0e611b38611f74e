// Package podjson bounds the memory and the time that pods from outside take to decode. JSON can be far
// smaller than what it decodes to: the three bytes "{}," are a Container of over 400.
package podjson

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/stillpod/stillpod/validation/quantity"
)

// Decoding allocates at most EntrySize × list entries + MemberSize × members of objects + ByteSize × bytes.
const (
	// EntrySize is five times the largest entry, a container, since a list that grows is copied that often.
	EntrySize = 2304
	// MemberSize is a map's slot for a quantity, as often as the map grows, or what one pointer leads to.
	MemberSize = 768
	// ByteSize is a string, and the copies by which it is unquoted and a repeated key is found.
	ByteSize = 8

	// MaxSize fits both sides of an update to a pod with 1,500 env entries. An ordinary one is a twenty-fifth of it.
	MaxSize = 32 << 20
)

// ErrTooLarge is returned for text whose size is past MaxSize.
var ErrTooLarge = errors.New("it has too many list entries, fields or bytes to decode within 32 MiB")

// Size returns the most that the first value in text allocates, when it is decoded into pods with [Options].
func Size(text []byte) (int, error) {
	size := ByteSize * len(text)
	if !utf8.Valid(text) {
		size *= utf8.UTFMax // Each bad byte becomes a whole rune.
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for size <= MaxSize {
		parent, _ := tokens.StackIndex(tokens.StackDepth())
		token, err := tokens.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return 0, io.ErrUnexpectedEOF
		case err != nil || tokens.StackDepth() == 0:
			return size, err
		case token.Kind() == ']' || token.Kind() == '}':
		case parent == '[':
			size += EntrySize
		default:
			size += MemberSize / 2 // for its name, and again for its value
		}
	}
	return 0, ErrTooLarge
}

// Options bounds each quantity, and replaces invalid UTF-8 as Kubernetes does. Decoding is faster if the result is reused.
func Options() json.Options {
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithUnmarshalers(json.UnmarshalFunc(quantity.Unmarshal)))
}
