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

	"go.opentelemetry.io/otel/trace"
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
)

// Config is what [Serve] needs. Admission, Metrics, Certificate, Policy and Logger are required.
type Config struct {
	// Admission takes the reviews, and Metrics the probes and scrapes. Serve closes both.
	Admission, Metrics net.Listener
	// Certificate returns the current serving certificate, with its Leaf set.
	Certificate func() *tls.Certificate
	// ServiceName, if set, is a DNS name that the certificate must have for the server to be ready.
	ServiceName string
	// ClientCAs, if set, must have signed a certificate that each caller presents.
	ClientCAs *x509.CertPool

	Policy *policy.Policy
	// Profile is the one served at /validate.
	Profile string

	// ShutdownDelay is how long to keep serving, unready, once the context has ended.
	ShutdownDelay time.Duration
	// Logger is called before a review is answered, so it should never block. DroppedLogLines
	// counts the lines that it has dropped instead.
	Logger          *zap.Logger
	DroppedLogLines func() uint64
	// Tracer gets a span for each review.
	Tracer trace.Tracer
}

func (c Config) check() error {
	switch {
	case c.Admission == nil || c.Metrics == nil:
		return errors.New("the Config needs both listeners, Admission and Metrics")
	case c.Policy == nil:
		return errors.New(`the Config needs a Policy; policy.Load("") gives the built-in one`)
	case c.Logger == nil:
		return errors.New("the Config needs a Logger")
	case c.Certificate == nil || c.Certificate() == nil || c.Certificate().Leaf == nil:
		return errors.New("the Config needs a Certificate, with its Leaf set")
	default:
		return nil
	}
}

// Serve runs until ctx ends and the requests under way are answered.
func Serve(ctx context.Context, config Config) error {
	var h *handler
	err := config.check()
	if err == nil {
		h, err = newHandler(config)
	}
	if err != nil {
		for _, listener := range []net.Listener{config.Admission, config.Metrics} {
			if listener != nil {
				err = errors.Join(err, listener.Close())
			}
		}
		return err
	}
	admission, probes := newServer(h.admissionRoutes(), config.Logger), newServer(h.probeRoutes(), config.Logger)

	group, ended := errgroup.WithContext(ctx)
	group.Go(func() error {
		return unlessClosed(admission.Serve(listener{config.Admission, h.budget, tlsConfig(config), config.Logger}))
	})
	group.Go(func() error {
		return unlessClosed(probes.Serve(listener{config.Metrics, newBudget(probeBudget, probePatience), nil, config.Logger}))
	})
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
		zap.Stringer("metricsListen", config.Metrics.Addr()), zap.String("profile", h.defaultProfile.Name()),
		zap.String("policyHash", config.Policy.Hash()))
	if err := h.certificateFault(); err != nil {
		config.Logger.Error("not ready", zap.Error(err))
	}
	for _, warning := range config.Policy.Warnings() {
		config.Logger.Warn("the policy cannot mean what it says", logText("warning", warning))
	}
	return group.Wait()
}

func newServer(handler http.Handler, logger *zap.Logger) *http.Server {
	return &http.Server{
		Handler:           afterHead(handler),
		ConnContext:       withConn,
		ConnState:         trackState,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      readTimeout + longestCall,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          zap.NewStdLog(logger),
	}
}

func unlessClosed(err error) error {
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}
