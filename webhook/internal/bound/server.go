package bound

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"

	"go.uber.org/zap"
)

// A Server is an HTTP/1.1 server whose connections share a budget.
type Server struct {
	*http.Server
	listener listener
}

// NewAdmissionServer speaks TLS, and takes config over.
func NewAdmissionServer(on net.Listener, handler http.Handler, config *tls.Config, logger *zap.Logger) Server {
	return newServer(listener{on, newBudget(admissionBudget, admissionPatience), boundTLS(config), logger}, handler)
}

// NewProbeServer has a budget of its own, so that a flood of reviews fails no probe.
func NewProbeServer(on net.Listener, handler http.Handler, logger *zap.Logger) Server {
	return newServer(listener{on, newBudget(probeBudget, probePatience), nil, logger}, handler)
}

func newServer(l listener, handler http.Handler) Server {
	return Server{listener: l, Server: &http.Server{
		// This does what the state Active cannot: net/http skips that for a head that it had read ahead.
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			c := connOf(r)
			c.head.ended.Store(true)
			c.share.beginStep(onPeer)
			if l.budget.crowded.Load() {
				w.Header().Set("Connection", "close") // Between two requests is the only safe moment to give way.
			}
			handler.ServeHTTP(w, r)
		}),
		ConnContext:       func(ctx context.Context, c net.Conn) context.Context { return context.WithValue(ctx, connKey{}, c) },
		ConnState:         trackState,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      readTimeout + LongestCall,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHead,
		ErrorLog:          zap.NewStdLog(l.logger),
	}}
}

// Run serves until the server is shut down or closed.
func (s Server) Run() error {
	if err := s.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// trackState never runs beside a Read.
func trackState(tracked net.Conn, state http.ConnState) {
	switch c := tracked.(*conn); state {
	case http.StateIdle:
		c.head = head{}
		c.hold(0)
		c.share.beginStep(onPeer)
	case http.StateClosed:
		c.share.leave()
	}
}

type connKey struct{}

// connOf gives a request that did not come through a Server, as in a test, a budget to itself.
func connOf(r *http.Request) *conn {
	if c, served := r.Context().Value(connKey{}).(*conn); served {
		return c
	}
	return &conn{share: newBudget(admissionBudget, admissionPatience).join(func() {})}
}
