package replay

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"time"
)

const (
	// sortBytes of writes are sorted in memory. More go to temporary files.
	sortBytes = 16 << 20
	// mergeWidth files of one size are merged into one, so that few are ever open.
	mergeWidth = 8
)

// A sorter takes writes in any order, and gives them back pod by pod, oldest first.
type sorter struct {
	limit  int // of bytes
	writes []*write
	bytes  int
	runs   []*run // largest first

	added    uint64
	lastTime time.Time
	lastRank uint64
}

func compareWrites(a, b *write) int {
	if !a.samePod(b) {
		return cmp.Or(strings.Compare(a.Namespace, b.Namespace), strings.Compare(a.Name, b.Name))
	}
	return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Rank, b.Rank), cmp.Compare(a.Sequence, b.Sequence))
}

func (s *sorter) add(w *write) error {
	// Among writes of one instant, one with no revision stays behind the one that it followed.
	if w.Kind != listed {
		if w.Revision > 0 || !w.Time.Equal(s.lastTime) {
			s.lastTime, s.lastRank = w.Time, w.Revision
		}
		w.Rank = s.lastRank
	}
	s.added++
	w.Sequence = s.added
	w.measure()
	s.writes = append(s.writes, w)
	if s.bytes += w.size; s.bytes < s.limit {
		return nil
	}
	// Like a carry in counting, the new run takes in each full set of smaller ones.
	from, level := len(s.runs), 0
	for ; from >= mergeWidth-1 && s.runs[from-(mergeWidth-1)].level == level; level++ {
		from -= mergeWidth - 1
	}
	merged, err := newRun(level)
	if err != nil {
		return err
	}
	err = s.drain(from, merged.add)
	s.runs = append(s.runs, merged)
	return errors.Join(err, merged.finish())
}

// drain merges the writes in memory with the runs from an index on, and discards both.
func (s *sorter) drain(from int, yield func(*write) error) error {
	defer s.discard(from)
	slices.SortFunc(s.writes, compareWrites)
	inMemory := func() (*write, error) {
		if len(s.writes) == 0 {
			return nil, io.EOF
		}
		w := s.writes[0]
		s.writes[0], s.writes = nil, s.writes[1:]
		return w, nil
	}
	sources := []source{inMemory}
	for _, r := range s.runs[from:] {
		sources = append(sources, r.reader())
	}
	return merge(sources, yield)
}

func (s *sorter) discard(from int) {
	for _, r := range s.runs[from:] {
		r.remove()
	}
	s.runs, s.writes, s.bytes = s.runs[:from], nil, 0
}

// A source returns writes in order, and then io.EOF.
type source func() (*write, error)

func merge(sources []source, yield func(*write) error) error {
	type head struct {
		*write
		rest source
	}
	var heads []head // the earliest last
	advance := func(rest source) error {
		w, err := rest()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			at, _ := slices.BinarySearchFunc(heads, w, func(h head, w *write) int { return compareWrites(w, h.write) })
			heads = slices.Insert(heads, at, head{w, rest})
		}
		return err
	}
	for _, s := range sources {
		if err := advance(s); err != nil {
			return err
		}
	}
	for len(heads) > 0 {
		earliest := heads[len(heads)-1]
		heads = heads[:len(heads)-1]
		if err := errors.Join(yield(earliest.write), advance(earliest.rest)); err != nil {
			return err
		}
	}
	return nil
}
