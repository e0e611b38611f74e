package review

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// maxRemembered is how many entries of a list its twin is compared with.
const maxRemembered = 8

// A value is a piece of the body. A split object also has its members, by position in its shape,
// and a split list its first few entries.
type value struct {
	raw     jsontext.Value
	members []value
}

func (v value) isObject() bool { return v.members != nil && v.raw[0] == '{' }

func (v value) at(position int) value {
	if !v.isObject() {
		return value{}
	}
	return v.members[position]
}

// splitBody makes the only pass over the whole body.
func (s *decoding) splitBody(envelope *shape, body []byte) (value, error) {
	from := &s.scanner
	from.open(body)
	top, err := s.split(from, &field{members: envelope}, value{})
	if from.peek(); errors.Is(err, errSyntax) || err == nil && from.at < len(body) {
		err = from.diagnose()
	}
	return top, err
}

// split reads the next value. Its twin is the same field of the other pod, if that came first.
// What the two share is not scanned again.
func (s *decoding) split(from *scanner, f *field, twin value) (value, error) {
	switch next := from.peek(); {
	case from.skip(twin.raw):
		return twin, nil
	case next == '{' && f.members != nil:
		return s.splitObject(from, f.members, twin)
	case next == '[' && f.skip:
		return s.splitList(from, twin)
	default:
		raw, err := from.value()
		return value{raw: raw}, err
	}
}

func (s *decoding) splitObject(from *scanner, shape *shape, twin value) (value, error) {
	start, members := from.at, s.allocate(len(shape.fields))
	for first, next := true, 0; ; first = false {
		if more, err := from.more(first, '}'); !more {
			return value{raw: from.text[start:from.at], members: members}, err
		}
		at, known, err := from.name(shape, next)
		if known {
			next = at + 1
		}
		switch {
		case err != nil:
		case !known:
			_, err = from.value()
		case members[at].raw != nil:
			err = fmt.Errorf("the member %q appears twice", shape.fields[at].name)
		case shape.fields[at].twin != "":
			members[at], err = s.split(from, &shape.fields[at], members[shape.position[shape.fields[at].twin]])
		default:
			members[at], err = s.split(from, &shape.fields[at], twin.at(at))
		}
		if err != nil {
			return value{}, err
		}
	}
}

// splitList is for managedFields, in which an update changes only an entry or two.
func (s *decoding) splitList(from *scanner, twin value) (value, error) {
	start, entries := from.at, s.allocate(maxRemembered)
entries:
	for i := 0; ; i++ {
		if more, err := from.more(i == 0, ']'); !more {
			return value{raw: from.text[start:from.at], members: entries}, err
		}
		for _, known := range twin.members {
			if from.skip(known.raw) {
				continue entries
			}
		}
		raw, err := from.value()
		if err != nil {
			return value{}, err
		}
		if i < len(entries) {
			entries[i].raw = raw
		}
	}
}

// allocate takes room for an object's members from the scratch space.
func (s *decoding) allocate(count int) []value {
	start := len(s.values)
	s.values = append(s.values, make([]value, count)...)
	return s.values[start:len(s.values):len(s.values)]
}
