package review

import (
	"bytes"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// fillEntries decodes what is read of each entry in a list that both pods share.
func (s *decoding) fillEntries(entry *shape, raw jsontext.Value, list reflect.Value) error {
	s.oldList.open(raw)
	for i, scratch := 0, len(s.values); s.oldList.hasEntry(i); i++ {
		s.values = s.values[:scratch]
		x, err := s.appendEntry(list, entry, &s.oldList, value{})
		if err != nil {
			return err
		}
		if err := s.fillStruct(entry, x, x, list.Index(i), list.Index(i)); err != nil {
			return within(strconv.Itoa(i), err)
		}
	}
	return nil
}

// fillPairs decodes two lists side by side, and leaves out what each pair of entries shares. That
// is sound only while the lists have the same names in the same order, so it stops where they do not.
func (s *decoding) fillPairs(entry *shape, a, b jsontext.Value, old, new reflect.Value) (aligned bool, err error) {
	if a.Kind() != '[' || b.Kind() != '[' {
		return false, nil
	}
	s.oldList.open(a)
	s.newList.open(b)
	for i, scratch := 0, len(s.values); ; i++ {
		if inOld, inNew := s.oldList.hasEntry(i), s.newList.hasEntry(i); !inOld || !inNew {
			return inOld == inNew, nil
		}
		s.values = s.values[:scratch]
		x, err := s.appendEntry(old, entry, &s.oldList, value{})
		if err != nil {
			return false, err
		}
		y, err := s.appendEntry(new, entry, &s.newList, x)
		if err != nil || !sameName(entry, x, y) {
			return false, err
		}
		if err := s.fillStruct(entry, x, y, old.Index(i), new.Index(i)); err != nil {
			return false, within(strconv.Itoa(i), err)
		}
	}
}

// appendEntry splits the next entry, and makes room for it at the end of list.
func (s *decoding) appendEntry(list reflect.Value, entry *shape, from *scanner, twin value) (value, error) {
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

func sameName(entry *shape, x, y value) bool {
	_, a := entry.member(x, "name")
	_, b := entry.member(y, "name")
	return a.raw.Kind() == '"' && len(a.raw) > len(`""`) && bytes.Equal(a.raw, b.raw)
}
