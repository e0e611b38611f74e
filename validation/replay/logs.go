package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine holds any write to one pod. Only a logged list can be longer.
const maxLine = 32 << 20

// A logReader yields the events of one log.
type logReader struct {
	name     string
	lines    *bufio.Reader
	line     []byte
	coverage *Coverage

	events, skipped int
	head            *event // nil at the end
}

// asUTF8 undoes a byte order mark and the UTF-16 that it can announce.
func asUTF8(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

func openLog(log Log, coverage *Coverage) (*logReader, error) {
	buffered := bufio.NewReader(log.Reader)
	var plain io.Reader = buffered
	if magic, _ := buffered.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		var err error
		if plain, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("%s: %w", log.Name, err)
		}
	}
	r := &logReader{name: log.Name, lines: bufio.NewReaderSize(asUTF8(plain), 64<<10), coverage: coverage}
	return r, r.advance()
}

func (r *logReader) advance() error {
	r.head = nil
	for {
		err := r.readLine()
		// A gzip stream that is cut short ends like a file that is.
		atEnd := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !atEnd {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		if len(bytes.TrimSpace(r.line)) > 0 {
			var e event
			if len(r.line) <= maxLine && json.Unmarshal(r.line, &e, jsontext.AllowInvalidUTF8(true)) == nil && e.Verb != "" && e.Level != "" {
				r.events++
				r.head = &e
				return nil
			}
			r.skipped++
			r.coverage.SkippedLines++
		}
		if atEnd && r.events == 0 && r.skipped > 0 && (r.skipped > 1 || !startsAnEvent(r.line)) {
			return fmt.Errorf("%s: not an audit log: no line is an audit.k8s.io/v1 Event in JSON", r.name)
		} else if atEnd {
			return nil
		}
	}
}

// startsAnEvent recognises a log whose only line was cut short.
func startsAnEvent(line []byte) bool { return bytes.HasPrefix(line, []byte(`{"kind":"Event",`)) }

// readLine keeps little more than maxLine of a longer line.
func (r *logReader) readLine() error {
	r.line = r.line[:0]
	for {
		piece, err := r.lines.ReadSlice('\n')
		if len(r.line) <= maxLine {
			r.line = append(r.line, piece...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// mergedLogs yields the events of several logs, earliest first.
type mergedLogs struct{ readers []*logReader }

func mergeLogs(logs []Log, coverage *Coverage) (*mergedLogs, error) {
	merged := &mergedLogs{}
	for _, log := range logs {
		reader, err := openLog(log, coverage)
		if err != nil {
			return nil, err
		}
		merged.readers = append(merged.readers, reader)
	}
	return merged, nil
}

func (m *mergedLogs) next() (*event, error) {
	m.readers = slices.DeleteFunc(m.readers, func(r *logReader) bool { return r.head == nil })
	if len(m.readers) == 0 {
		return nil, io.EOF
	}
	earliest := slices.MinFunc(m.readers, func(a, b *logReader) int { return a.head.StageTimestamp.Compare(b.head.StageTimestamp) })
	e := earliest.head
	return e, earliest.advance()
}
