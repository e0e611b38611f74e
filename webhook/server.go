// Package webhook serves stillpod's admission endpoints over HTTPS, and its probes and metrics
// over plain HTTP.
package webhook

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"

	"github.com/stillpod/stillpod/validation/policy"
)

const (
	headerTimeout = 5 * time.Second
	readTimeout   = 10 * time.Second
	// longestCall is the most that timeoutSeconds can be, so no caller waits longer.
	longestCall = 30 * time.Second
	// idleTimeout outlasts the API server's own 90 seconds, because it does not retry a POST
	// on a connection that we close under it.
	idleTimeout = 2 * time.Minute
	// settleTime lets a request sent at the end of the shutdown delay be read. net/http drops
	// one that it has not started on.
	settleTime = 500 * time.Millisecond

	// An HTTP/2 connection's window covers all of its streams' windows, or else uploads that
	// wait for room would block the ones that have it.
	http2Streams      = 128
	http2StreamWindow = 64 << 10
)

// Config is what [Serve] needs. ClientCAs, Profile and ShutdownDelay are optional.
type Config struct {
	// Admission takes the reviews, and Metrics the probes and scrapes. Serve closes both.
	Admission, Metrics net.Listener
	// Certificate returns the current serving certificate, with its Leaf set.
	Certificate func() *tls.Certificate
	// ClientCAs, if set, must have signed a certificate that each caller presents.
	ClientCAs *x509.CertPool

	Policy *policy.Policy
	// Profile is the one served at /validate.
	Profile string

	// ShutdownDelay is how long to keep serving, unready, once the context has ended.
	ShutdownDelay time.Duration
	Logger        *zap.Logger
}

// Serve runs until ctx ends and the requests under way are answered.
func Serve(ctx context.Context, config Config) error {
	h, err := newHandler(config)
	if err != nil {
		return errors.Join(err, config.Admission.Close(), config.Metrics.Close())
	}
	admission := newServer(h.admissionRoutes(), config.Logger)
	admission.TLSConfig = tlsConfig(config)
	probes := newServer(h.probeRoutes(), config.Logger)

	group, ended := errgroup.WithContext(ctx)
	group.Go(func() error { return unlessClosed(admission.ServeTLS(config.Admission, "", "")) })
	group.Go(func() error { return unlessClosed(probes.Serve(config.Metrics)) })
	group.Go(func() error {
		<-ended.Done()
		h.draining.Store(true)
		config.Logger.Info("shutting down", zap.Stringer("delay", config.ShutdownDelay))
		time.Sleep(config.ShutdownDelay + settleTime)

		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestCall)
		defer cancel()
		if err := errors.Join(admission.Shutdown(drain), probes.Close()); err != nil {
			return fmt.Errorf("draining: %w", err)
		}
		return nil
	})
	config.Logger.Info("serving", zap.Stringer("listen", config.Admission.Addr()),
		zap.Stringer("metricsListen", config.Metrics.Addr()), zap.String("profile", h.defaultProfile.Name()))
	return group.Wait()
}

func newServer(handler http.Handler, logger *zap.Logger) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      readTimeout + longestCall,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          zap.NewStdLog(logger),
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams:          http2Streams,
			MaxReceiveBufferPerStream:     http2StreamWindow,
			MaxReceiveBufferPerConnection: (http2Streams + 1) * http2StreamWindow,
			MaxReadFrameSize:              http2StreamWindow,
		},
	}
}

func tlsConfig(config Config) *tls.Config {
	c := &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return config.Certificate(), nil },
	}
	if config.ClientCAs != nil {
		c.ClientCAs, c.ClientAuth = config.ClientCAs, tls.RequireAndVerifyClientCert
	}
	return c
}

func unlessClosed(err error) error {
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
