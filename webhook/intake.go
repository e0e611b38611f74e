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

// With the connections in connections.go, these limits keep the server within 128 MiB.
const (
	// maxBody: etcd stores a pod of 1.5 MiB, JSON can spend six bytes on one, and a review holds two.
	maxBody = 20 << 20
	// A body up to smallBody never waits for room, so no number of large or stalled ones can starve it.
	smallBody = 32 << 10
	// Bodies up to mediumBody share one budget, and larger ones another, for which only so many may wait.
	mediumBody       = 128 << 10
	mediumBodyBudget = 4 << 20
	largeBodyBudget  = 20 << 20
	maxLargeBodies   = 128
	// sharedReadTimeout is short because others are waiting.
	sharedReadTimeout = 5 * time.Second

	// Judging takes only CPU, so more at once would hold more memory and finish no sooner.
	smallTurns, otherTurns = 8, 2
)

// intake bounds the memory that reviews hold: first their bodies, and then what those decode to.
type intake struct {
	connections                          *connections
	buffers                              sync.Pool // of *[smallBody]byte
	mediumBytes, largeBytes, largeBodies *semaphore.Weighted
	// A review is decoded and judged in a turn. Only the one in heavyTurn may decode to more than review.HeavySize.
	smallTurns, otherTurns, heavyTurn *semaphore.Weighted
}

func newIntake(connections *connections) *intake {
	return &intake{
		connections: connections,
		mediumBytes: semaphore.NewWeighted(mediumBodyBudget),
		largeBytes:  semaphore.NewWeighted(largeBodyBudget),
		largeBodies: semaphore.NewWeighted(maxLargeBodies),
		smallTurns:  semaphore.NewWeighted(smallTurns),
		otherTurns:  semaphore.NewWeighted(otherTurns),
		heavyTurn:   semaphore.NewWeighted(1),
	}
}

// An upload is one request's share of the intake.
type upload struct {
	intake   *intake
	writer   http.ResponseWriter
	request  *http.Request
	buffer   *[smallBody]byte
	releases []func() // none for a small body
}

func (in *intake) begin(w http.ResponseWriter, r *http.Request) *upload {
	return &upload{intake: in, writer: w, request: r}
}

func (u *upload) release() {
	if u.buffer != nil {
		u.intake.buffers.Put(u.buffer)
	}
	for _, release := range u.releases {
		release()
	}
}

// read takes shared room only once the caller has sent something, and not for what it merely announces.
func (u *upload) read() ([]byte, error) {
	tooLarge := func() error {
		return &httpError{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than %d MiB", maxBody>>20)}
	}
	size := u.request.ContentLength
	if size > maxBody {
		return nil, tooLarge()
	}

	// Each buffer has a spare byte, in which to see the end of the body.
	first := make([]byte, 0, 1)
	if size < smallBody {
		if u.buffer, _ = u.intake.buffers.Get().(*[smallBody]byte); u.buffer == nil {
			u.buffer = new([smallBody]byte)
		}
		first = u.buffer[:0]
	}
	body, done, err := u.fill(first)
	if !done {
		if size < 0 {
			size = maxBody
		}
		if err := u.awaitRoom(size); err != nil {
			// A caller that is still sending would see a reset in place of the answer.
			_, _ = io.CopyN(io.Discard, u.request.Body, size)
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

func (u *upload) awaitRoom(size int64) error {
	room := u.intake.mediumBytes
	if size > mediumBody {
		if !u.intake.largeBodies.TryAcquire(1) {
			return errBusy()
		}
		room, u.releases = u.intake.largeBytes, append(u.releases, func() { u.intake.largeBodies.Release(1) })
	}

	if u.intake.connections.crowded() {
		if !room.TryAcquire(size) {
			return errBusy()
		}
		room.Release(size)
	}

	// Time spent waiting is not the caller's slowness. Only a test recorder has no deadline to set.
	control := http.NewResponseController(u.writer)
	_ = control.SetReadDeadline(time.Time{})
	err := u.await(room, size)
	if _ = control.SetReadDeadline(time.Now().Add(sharedReadTimeout)); err == nil {
		u.releases = append(u.releases, func() { room.Release(size) })
	}
	return err
}

type heavyError struct{}

func (heavyError) Error() string { return "the review needs the heavy turn" }

// inTurn runs work, which decodes and judges. If work fails because the review turns out to be
// heavy, it starts again in the heavy turn, and holds nothing but the body while it waits.
func (u *upload) inTurn(work func(admitHeavy func() error) error) error {
	run := func(turns *semaphore.Weighted, admitHeavy func() error) error {
		if err := u.await(turns, 1); err != nil {
			return err
		}
		defer turns.Release(1)
		return work(admitHeavy)
	}
	turns := u.intake.smallTurns
	if len(u.releases) > 0 {
		turns = u.intake.otherTurns
	}
	err := run(turns, func() error { return heavyError{} })
	if errors.Is(err, heavyError{}) {
		return run(u.intake.heavyTurn, func() error { return nil })
	}
	return err
}

func (u *upload) await(room *semaphore.Weighted, amount int64) error {
	if room.TryAcquire(amount) {
		return nil
	}
	defer u.intake.connections.spare(u.request.Context())()
	ctx, cancel := context.WithTimeout(u.request.Context(), longestCall)
	defer cancel()
	if room.Acquire(ctx, amount) != nil {
		return errBusy()
	}
	return nil
}

func errBusy() error {
	return &httpError{http.StatusServiceUnavailable, "too many large reviews are waiting"}
}
