package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"

	"golang.org/x/sync/semaphore"
)

// readBody reads a small body into buffer, and takes room from the budget for any other.
func readBody(r *http.Request, buffer []byte) (body []byte, err error) {
	if r.ContentLength > maxBody {
		return nil, errTooLarge()
	}
	if 0 <= r.ContentLength && r.ContentLength < smallBody {
		body = buffer[:0]
	}
	for err == nil && len(body) <= maxBody {
		if len(body) == cap(body) {
			// A spare byte is where to see the end. The room for a chunked body covers its trailers too.
			size := int(r.ContentLength) + 1
			if r.ContentLength < 0 {
				size = min(2*max(len(body), smallBody), maxBody+1)
			}
			// Twice, because the body before it may not have been collected yet.
			if !connOf(r).share.hold(2 * size) {
				// A caller that is still sending would see a reset in place of the answer.
				_, _ = io.CopyN(io.Discard, r.Body, maxBody)
				return nil, errBusy()
			}
			body = append(make([]byte, 0, size), body...)
		}
		var n int
		n, err = r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
	}
	switch {
	case len(body) > maxBody:
		return nil, errTooLarge()
	case errors.Is(err, io.EOF):
		return body, nil
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &httpError{http.StatusRequestTimeout, "the body did not arrive in time"}
	default:
		return nil, fmt.Errorf("reading the body: %w", err)
	}
}

// turns bound what reviews decode to. Small ones have their own, and so never wait for a large one.
type turns struct{ small, large *semaphore.Weighted }

func newTurns() turns { return turns{semaphore.NewWeighted(smallTurns), semaphore.NewWeighted(1)} }

// run waits for a turn in which to decode and judge a body. Only the review in the large turn may
// be heavy, so a small one that turns out to be takes that turn too, if it is free.
func (t turns) run(ctx context.Context, body []byte, work func(admitHeavy func() error) error) error {
	if len(body) >= smallBody {
		ctx, cancel := context.WithTimeout(ctx, largeTurnTimeout)
		defer cancel()
		if t.large.Acquire(ctx, 1) != nil {
			return errBusy()
		}
		defer t.large.Release(1)
		return work(func() error { return nil })
	}

	if t.small.Acquire(ctx, 1) != nil {
		return errBusy()
	}
	var heavy bool
	defer func() {
		if t.small.Release(1); heavy {
			t.large.Release(1)
		}
	}()
	return work(func() error {
		if heavy = t.large.TryAcquire(1); !heavy {
			return errBusy()
		}
		return nil
	})
}

func errTooLarge() error {
	return &httpError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d MiB", maxBody>>20)}
}

func errBusy() error {
	return &httpError{http.StatusServiceUnavailable, "there is no room for another large review just now"}
}
