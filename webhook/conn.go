package webhook

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

// A listener gives each connection a share of a budget. While one waits for it, the rest of a
// crowd stays in the kernel's backlog.
type listener struct {
	net.Listener
	budget *budget
	tls    *tls.Config // or nil
	logger *zap.Logger
}

func (l listener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if tcp, ok := raw.(*net.TCPConn); ok {
		_ = tcp.SetWriteBuffer(sendBuffer) // If it is broken, the first read says so.
	}
	c := &conn{Conn: raw, logger: l.logger}
	// Close waits for a reader to wake up.
	c.share = l.budget.join(func() { go raw.Close() }) //nolint:errcheck // The reader gets an error.
	if l.tls != nil {
		c.Conn = secure(raw, l.tls, l.logger)
	}
	return c, nil
}

// A conn bounds the fields in a request's head before net/http, which counts only bytes, makes a
// map of them.
type conn struct {
	net.Conn
	share  *share
	logger *zap.Logger
	head   head
}

func (c *conn) Read(p []byte) (int, error) {
	// What net/http reads ahead into its buffer can be the next head, which would go uncounted.
	const buffer, readAhead = 4 << 10, 512
	if len(p) <= buffer {
		p = p[:min(len(p), readAhead)]
	}
	if c.head.fields <= maxHeaderFields {
		n, err := c.Conn.Read(p)
		if c.head.count(p[:n]); c.head.fields <= maxHeaderFields {
			return n, err
		}
		c.refuseHead()
	}
	return 0, io.EOF // to which net/http adds no answer of its own
}

func (c *conn) refuseHead() {
	cause := fmt.Sprintf("the headers have more than %d lines and commas", maxHeaderFields)
	c.logger.Warn("bad request", zap.Int("code", http.StatusRequestHeaderFieldsTooLarge), zap.String("cause", cause), zap.Stringer("remote", c.RemoteAddr()))
	_ = c.SetWriteDeadline(time.Now().Add(headerTimeout))
	_, _ = fmt.Fprintf(c, "HTTP/1.1 431 Request Header Fields Too Large\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s\n", len(cause)+1, cause)
}

type head struct {
	fields int
	inLine bool
	ended  atomic.Bool
}

// count takes commas for fields too, since net/http makes a key of each name in a Trailer header.
func (h *head) count(data []byte) {
	for i := 0; i < len(data) && !h.ended.Load(); i++ {
		switch b := data[i]; {
		case b == ',', b == '\n' && h.inLine:
			h.fields, h.inLine = h.fields+1, b == ','
		case b == '\n' && h.fields > 0:
			h.ended.Store(true)
		case b != '\n' && b != '\r':
			h.inLine = true
		}
	}
}

// afterHead does what the state Active cannot: net/http skips that for a head it had read ahead.
func afterHead(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := connOf(r)
		c.head.ended.Store(true)
		c.share.beginStep(onPeer)
		next.ServeHTTP(w, r)
	})
}

// trackState is an http.Server's ConnState hook, which never runs beside a Read.
func trackState(tracked net.Conn, state http.ConnState) {
	switch c := tracked.(*conn); state {
	case http.StateIdle:
		c.head = head{}
		c.share.hold(0)
		c.share.beginStep(onPeer)
	case http.StateClosed:
		c.share.leave()
	}
}

type connKey struct{}

func withConn(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, c)
}

func connOf(r *http.Request) *conn { return r.Context().Value(connKey{}).(*conn) }
