package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// maxBody: etcd stores a pod of 1.5 MiB, JSON can spend six bytes on one, and a review holds two.
	maxBody = 20 << 20
	// Bodies up to ordinaryBody never wait, so no number of large or stalled ones can starve them.
	ordinaryBody = 128 << 10
	pooledBody   = 32 << 10
	// largeBodyBudget is shared by all larger bodies, and maxLargeBodies may hold or wait for it.
	largeBodyBudget = 24 << 20
	maxLargeBodies  = 128
	// largeReadTimeout is short because others are waiting.
	largeReadTimeout = 5 * time.Second
)

// intake bounds the memory that reviews hold.
type intake struct {
	buffers     sync.Pool // of *[pooledBody]byte
	largeBodies *semaphore.Weighted
	largeBytes  *semaphore.Weighted
	// heavy is held by the one review at a time that decodes to more than review.HeavySize.
	heavy *semaphore.Weighted
}

func newIntake() *intake {
	return &intake{
		largeBodies: semaphore.NewWeighted(maxLargeBodies),
		largeBytes:  semaphore.NewWeighted(largeBodyBudget),
		heavy:       semaphore.NewWeighted(1),
	}
}

// An upload is one request's share of the intake.
type upload struct {
	intake   *intake
	writer   http.ResponseWriter
	request  *http.Request
	buffer   *[pooledBody]byte
	releases []func()
}

func (in *intake) begin(w http.ResponseWriter, r *http.Request) *upload {
	buffer, _ := in.buffers.Get().(*[pooledBody]byte)
	if buffer == nil {
		buffer = new([pooledBody]byte)
	}
	return &upload{intake: in, writer: w, request: r, buffer: buffer}
}

func (u *upload) release() {
	u.intake.buffers.Put(u.buffer)
	for _, release := range u.releases {
		release()
	}
}

// read takes room in three steps, each only once the one before is full, so that what a
// caller holds depends on what it has sent and not on what it has announced.
func (u *upload) read() ([]byte, error) {
	tooLarge := func() error {
		return &httpError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d MiB", maxBody>>20)}
	}
	size := u.request.ContentLength
	if size > maxBody {
		return nil, tooLarge()
	} else if size < 0 {
		size = maxBody
	}

	// Each buffer has a spare byte, in which to see the end of the body.
	body, done, err := u.fill(u.buffer[:0])
	if !done {
		body, done, err = u.fill(append(make([]byte, 0, min(size, ordinaryBody)+1), body...))
	}
	if !done {
		if err := u.admitLarge(size); err != nil {
			return nil, err
		}
		body, done, err = u.fill(append(make([]byte, 0, size+1), body...))
	}
	switch {
	case !done, len(body) > maxBody:
		return nil, tooLarge()
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, &httpError{http.StatusRequestTimeout, "the body did not arrive in time"}
	case err != nil:
		return nil, fmt.Errorf("reading the body: %w", err)
	default:
		return body, nil
	}
}

// fill reads until body is full, or is done because the request ended or failed.
func (u *upload) fill(body []byte) (_ []byte, done bool, err error) {
	for err == nil && len(body) < cap(body) {
		var n int
		n, err = u.request.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
	}
	if errors.Is(err, io.EOF) {
		return body, true, nil
	}
	return body, err != nil, err
}

func (u *upload) admitLarge(size int64) error {
	if !u.intake.largeBodies.TryAcquire(1) {
		return errBusy()
	}
	u.releases = append(u.releases, func() { u.intake.largeBodies.Release(1) })

	// Time spent waiting is not the caller's slowness. Only a test recorder has no deadline to set.
	control := http.NewResponseController(u.writer)
	_ = control.SetReadDeadline(time.Time{})
	err := u.await(u.intake.largeBytes, size)
	_ = control.SetReadDeadline(time.Now().Add(largeReadTimeout))
	return err
}

func (u *upload) admitHeavy() error { return u.await(u.intake.heavy, 1) }

func (u *upload) await(room *semaphore.Weighted, amount int64) error {
	ctx, cancel := context.WithTimeout(u.request.Context(), longestCall)
	defer cancel()
	if room.Acquire(ctx, amount) != nil {
		return errBusy()
	}
	u.releases = append(u.releases, func() { room.Release(amount) })
	return nil
}

func errBusy() error {
	return &httpError{http.StatusServiceUnavailable, "too many large reviews are waiting"}
}
