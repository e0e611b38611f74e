package webhook

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxConnections: one takes up to 100 KiB, with its TLS buffers, its stacks and a small body.
	// An API server keeps 25 idle ones.
	maxConnections      = 640
	maxProbeConnections = 32
	// maxHTTP2 is small because such a connection can buffer 2 MiB. The API server speaks
	// HTTP/1.1 to a Service, and every client falls back on it.
	maxHTTP2 = 2
	// patience is how long a connection may sit idle while another waits for its place. One that
	// is in a handshake or a request has busyPatience.
	patience     = time.Second
	busyPatience = 3 * time.Second
)

// connections bounds how many are open. When they are all taken, one that has kept the server
// waiting gives way, so a crowd of idle or stalled ones keeps nobody out.
type connections struct {
	limit int
	// lastFull is when a new connection last had to wait for a place.
	lastFull atomic.Pointer[time.Time]

	mutex   sync.Mutex
	open    map[net.Conn]*connection
	http2   int
	evicted *connection // until it has closed
}

type connection struct {
	// spareUntil is when it becomes one that may give way.
	spareUntil time.Time
	queued     int // its requests that are waiting for the server
	http2      bool
	evict      func()
}

func newConnections(limit int) *connections {
	return &connections{limit: limit, open: map[net.Conn]*connection{}}
}

// admit is an http.Server's ConnContext hook. It runs in the accepting goroutine, so while it
// waits the rest of a crowd stays in the kernel's backlog.
func (c *connections) admit(ctx context.Context, conn net.Conn) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	conn = underTLS(conn)
	admitted := &connection{evict: func() { cancel(); _ = conn.Close() }}
	for !c.tryAdmit(conn, admitted) {
		time.Sleep(time.Millisecond)
	}
	return context.WithValue(ctx, connectionKey{}, admitted)
}

type connectionKey struct{}

// spare keeps a request's connection from giving way until done is called.
func (c *connections) spare(ctx context.Context) (done func()) {
	change := func(by int) {
		if tracked, ok := ctx.Value(connectionKey{}).(*connection); ok {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			tracked.queued, tracked.spareUntil = tracked.queued+by, time.Now().Add(busyPatience)
		}
	}
	change(1)
	return func() { change(-1) }
}

// tryAdmit counts an evicted connection until its handler has returned, and given back its memory.
func (c *connections) tryAdmit(conn net.Conn, admitted *connection) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.open) < c.limit {
		admitted.spareUntil, c.open[conn] = time.Now().Add(busyPatience), admitted
		return true
	}
	if c.lastFull.Store(new(time.Now())); c.evicted != nil {
		return false
	}
	earliest := time.Now()
	for _, tracked := range c.open {
		if tracked.queued == 0 && tracked.spareUntil.Before(earliest) {
			c.evicted, earliest = tracked, tracked.spareUntil
		}
	}
	if c.evicted != nil {
		c.evicted.evict()
	}
	return false
}

// crowded reports whether new connections are waiting. Then no request may wait for room either,
// so that the backlog clears at once.
func (c *connections) crowded() bool {
	last := c.lastFull.Load()
	return last != nil && time.Since(*last) < patience/10
}

// track is the ConnState hook.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	conn = underTLS(conn)
	tracked := c.open[conn]
	if tracked == nil {
		return // HTTP/2 can report a stream's end after the connection's.
	}
	switch tracked.spareUntil = time.Now().Add(busyPatience); state {
	case http.StateIdle:
		tracked.spareUntil = time.Now().Add(patience)
	case http.StateClosed:
		if tracked.evict(); tracked.http2 {
			c.http2--
		}
		if delete(c.open, conn); c.evicted == tracked {
			c.evicted = nil
		}
	}
}

// grantHTTP2 reports whether a connection may have one of the places for HTTP/2.
func (c *connections) grantHTTP2(hello *tls.ClientHelloInfo) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	tracked := c.open[hello.Conn]
	if c.http2 < maxHTTP2 && slices.Contains(hello.SupportedProtos, "h2") {
		c.http2, tracked.http2 = c.http2+1, true
	}
	return tracked.http2
}

func underTLS(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}
