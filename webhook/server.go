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
	"time"

	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/webhook/internal/bound"
)

// settleTime lets a request sent at the end of the shutdown delay be read. net/http drops
// one that it has not started on.
const settleTime = 500 * time.Millisecond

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
	// ClientNames, if set, has that certificate's common name or one of its DNS names.
	ClientNames []string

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
		return errors.New(`the Config needs a Policy; policy.Load() gives the built-in one`)
	case c.Logger == nil:
		return errors.New("the Config needs a Logger")
	case c.Certificate == nil || c.Certificate() == nil || c.Certificate().Leaf == nil:
		return errors.New("the Config needs a Certificate, with its Leaf set")
	case c.ClientNames != nil && c.ClientCAs == nil:
		return errors.New("the Config needs ClientCAs to verify its ClientNames")
	default:
		return nil
	}
}

func (c Config) tls() *tls.Config {
	config := &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.Certificate(), nil }}
	if c.ClientCAs != nil {
		config.ClientCAs, config.ClientAuth = c.ClientCAs, tls.RequireAndVerifyClientCert
	}
	if len(c.ClientNames) > 0 {
		// Unlike VerifyPeerCertificate, this runs for a resumed session too.
		config.VerifyConnection = func(state tls.ConnectionState) error {
			leaf := state.PeerCertificates[0]
			if !sets.New(leaf.DNSNames...).Insert(leaf.Subject.CommonName).HasAny(c.ClientNames...) {
				return fmt.Errorf("the client's certificate is for %q, which is not an allowed name", leaf.Subject.CommonName)
			}
			return nil
		}
	}
	return config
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
	admission := bound.NewAdmissionServer(config.Admission, h.admissionRoutes(), config.tls(), config.Logger)
	probes := bound.NewProbeServer(config.Metrics, h.probeRoutes(), config.Logger)

	group, ended := errgroup.WithContext(ctx)
	group.Go(admission.Run)
	group.Go(probes.Run)
	group.Go(func() error {
		<-ended.Done()
		h.draining.Store(true)
		config.Logger.Info("shutting down", zap.Stringer("delay", config.ShutdownDelay))
		time.Sleep(config.ShutdownDelay + settleTime)

		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), bound.LongestCall)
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
