package main

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
)

const (
	// maxQueuedBytes is over a thousand decisions. As much again can be on its way out.
	maxQueuedBytes = 1 << 20
	// batchTime gathers a busy server's lines into one write.
	batchTime = 2 * time.Millisecond
	flushTime = 2 * time.Second
)

// newLogger does not sample, since the log is the record of decisions.
func newLogger(levelName string, to io.Writer) (*zap.Logger, error) {
	level, err := zapcore.ParseLevel(levelName)
	if err != nil {
		return nil, fmt.Errorf("--log-level: unknown level %q; choose from debug, info, warn, error", levelName)
	}
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.RFC3339NanoTimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.AddSync(to), level)), nil
}

// A logQueue takes whole lines and never waits for their reader, so that no verdict does.
type logQueue struct {
	dropped atomic.Uint64

	mutex  sync.Mutex
	queued []byte
	// wake holds a signal while anything is queued. flushed is closed after the last write.
	wake, flushing, flushed chan struct{}
}

func newLogQueue(to io.Writer) *logQueue {
	q := &logQueue{wake: make(chan struct{}, 1), flushing: make(chan struct{}), flushed: make(chan struct{})}
	go q.drain(to)
	return q
}

func (q *logQueue) Write(line []byte) (int, error) {
	escaped := terminal.EscapeJSON(line)
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.queued)+len(escaped) > maxQueuedBytes {
		q.dropped.Add(1)
		return len(line), nil
	}
	q.queued = append(q.queued, escaped...)
	select {
	case q.wake <- struct{}{}:
	default:
	}
	return len(line), nil
}

func (q *logQueue) drain(to io.Writer) {
	defer close(q.flushed)
	var batch []byte
	for last := false; !last; {
		select {
		case <-q.wake:
		case <-q.flushing:
			last = true
		}
		q.mutex.Lock()
		batch, q.queued = q.queued, batch[:0]
		q.mutex.Unlock()
		if written, err := to.Write(batch); err != nil {
			q.dropped.Add(uint64(bytes.Count(batch[written:], []byte("\n"))))
		}
		if len(q.wake) > 0 {
			time.Sleep(batchTime)
		}
	}
}

// flush writes what is queued, unless the reader has stalled, and ends the queue.
func (q *logQueue) flush() {
	close(q.flushing)
	select {
	case <-q.flushed:
	case <-time.After(flushTime):
	}
}
