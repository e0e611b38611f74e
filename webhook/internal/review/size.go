package review

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON can be far smaller than what it decodes to: the three bytes "{}," are a Container of
// over 400. So the decoded size is estimated before each value is decoded.
const (
	// MaxSize fits both sides of a change to a container with 54,000 env entries. The largest
	// ordinary reviews are a thousandth of it.
	MaxSize = 32 << 20
	// HeavySize is the most that a review may decode to without asking.
	HeavySize = 1 << 20

	bytesPerToken = 32
	// Up to this many tokens, a quick overestimate is good enough.
	roughTokens = 2000
)

// TooLargeError is returned for a review that would decode to more than MaxSize.
type TooLargeError struct{}

func (*TooLargeError) Error() string {
	return fmt.Sprintf("the fields that have to be compared would take more than %d MiB to decode", MaxSize>>20)
}

// A budget counts what one review has decoded to.
type budget struct {
	size     int
	admit    func() error
	admitted bool
}

func (b *budget) spend(size int) error {
	switch b.size += size; {
	case b.size > MaxSize:
		return &TooLargeError{}
	case b.size > HeavySize && !b.admitted:
		b.admitted = true
		return b.admit()
	default:
		return nil
	}
}

// reserve accounts for decoding raw into a field.
func (s *decoding) reserve(raw jsontext.Value, into reflect.Value) error {
	if kind := raw.Kind(); kind != '{' && kind != '[' {
		return s.spend(len(raw) + bytesPerToken)
	}
	entries := 1 + bytes.Count(raw, []byte(","))
	tokens := 2 * (entries + bytes.Count(raw, []byte("{")) + bytes.Count(raw, []byte("[")))
	exact := tokens > roughTokens
	if exact {
		tokens, entries = s.countTokens(raw)
	}
	size := len(raw) + tokens*bytesPerToken
	if into.Kind() != reflect.Slice {
		return s.spend(size)
	}
	if err := s.spend(size + entries*int(into.Type().Elem().Size())); err != nil {
		return err
	}
	if exact {
		into.Grow(entries)
	}
	return nil
}

// countTokens stops counting once the answer is too many.
func (s *decoding) countTokens(raw jsontext.Value) (tokens, entries int) {
	s.scanner.open(raw)
	for decoder := s.scanner.tokens(); tokens*bytesPerToken <= MaxSize; tokens++ {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
		if decoder.StackDepth() == 1 {
			_, length := decoder.StackIndex(1)
			entries = int(length)
		}
	}
	return tokens, entries
}
