package bound

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// Turns bound what reviews decode to. Light ones have their own, and so never wait for a heavy one.
type Turns struct{ light, heavy *semaphore.Weighted }

// NewTurns returns those of one server.
func NewTurns() Turns { return Turns{semaphore.NewWeighted(lightTurns), semaphore.NewWeighted(1)} }

// Light runs work that takes little memory, even if its caller has gone.
func (t Turns) Light(work func()) {
	_ = t.light.Acquire(context.Background(), 1) // Only a context can make it fail.
	defer t.light.Release(1)
	work()
}

// Run runs work that takes up to size bytes, and reports whether it got a turn.
func (t Turns) Run(ctx context.Context, size int, work func()) bool {
	if size <= lightSize {
		t.Light(work)
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, heavyTimeout)
	defer cancel()
	if t.heavy.Acquire(ctx, 1) != nil {
		return false
	}
	defer t.heavy.Release(1)
	work()
	return true
}
