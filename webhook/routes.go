package webhook

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"

	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/webhook/internal/bound"
	"github.com/stillpod/stillpod/webhook/internal/review"
)

type handler struct {
	policy          *policy.Policy
	defaultProfile  *policy.Profile
	certificate     func() *tls.Certificate
	serviceName     string
	verifiesClients bool

	buffers  sync.Pool // of *[bound.SmallBody]byte
	turns    bound.Turns
	decoder  review.Decoder
	metrics  *metrics
	logger   *zap.Logger
	tracer   trace.Tracer // or nil
	draining atomic.Bool
}

func newHandler(config Config) (*handler, error) {
	profile, err := config.Policy.Profile(config.Profile)
	if err != nil {
		return nil, err
	}
	return &handler{
		policy:          config.Policy,
		defaultProfile:  profile,
		certificate:     config.Certificate,
		serviceName:     config.ServiceName,
		verifiesClients: config.ClientCAs != nil,
		buffers:         sync.Pool{New: func() any { return new([bound.SmallBody]byte) }},
		turns:           bound.NewTurns(),
		decoder:         review.NewDecoder(),
		metrics:         newMetrics(config),
		logger:          config.Logger,
		tracer:          config.Tracer,
	}, nil
}

func (h *handler) admissionRoutes() http.Handler {
	router := chi.NewRouter()
	router.Use(h.recoverPanics, h.closeWhenDraining)
	router.Post("/explain", h.admit("explain", h.explain, h.unexplained))
	router.Post("/validate", h.admit("validate", h.validator(h.defaultProfile, asJudged), nil))
	for _, name := range h.policy.ProfileNames() {
		profile, _ := h.policy.Profile(name) // It is one of the policy's own names.
		router.Post("/validate/"+name, h.admit("validate", h.validator(profile, asJudged), nil))
		router.Post("/enforce/"+name, h.admit("validate", h.validator(profile, asDenied), h.undecoded(profile, policy.Deny)))
		router.Post("/report/"+name, h.admit("validate", h.validator(profile, asAllowed), h.undecoded(profile, policy.Warn)))
	}
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		h.refuse(w, r, nil, &httpError{http.StatusNotFound,
			fmt.Sprintf("no such route; use /explain, /validate, /validate/PROFILE, /enforce/PROFILE or /report/PROFILE, with a profile from %v", h.policy.ProfileNames())})
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Allow", http.MethodPost)
		h.refuse(w, r, nil, &httpError{http.StatusMethodNotAllowed, "send an AdmissionReview with POST"})
	})
	return router
}

func (h *handler) probeRoutes() http.Handler {
	router := chi.NewRouter()
	router.Get("/healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	router.Get("/readyz", func(w http.ResponseWriter, _ *http.Request) {
		switch fault := h.certificateFault(); {
		case h.draining.Load():
			http.Error(w, "shutting down", http.StatusServiceUnavailable)
		case fault != nil:
			http.Error(w, fault.Error(), http.StatusServiceUnavailable)
		default:
			_, _ = fmt.Fprintln(w, "ok")
		}
	})
	// Compression would cost more memory than the rest of the server.
	router.Method(http.MethodGet, "/metrics", promhttp.HandlerFor(h.metrics.registry, promhttp.HandlerOpts{DisableCompression: true, MaxRequestsInFlight: 4}))
	return router
}

// certificateFault says why the API server would refuse the serving certificate.
func (h *handler) certificateFault() error {
	switch leaf := h.certificate().Leaf; {
	case time.Now().After(leaf.NotAfter):
		return fmt.Errorf("the serving certificate expired at %s", leaf.NotAfter.Format(time.RFC3339))
	case h.serviceName != "":
		return leaf.VerifyHostname(h.serviceName)
	default:
		return nil
	}
}

// recoverPanics answers 500, never a denial: failurePolicy has to decide what a fault means.
func (h *handler) recoverPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				h.logger.Error("panic", zap.String("cause", fmt.Sprint(cause)), zap.Stack("stack"))
				h.refuse(w, r, nil, &httpError{http.StatusInternalServerError, "internal error; stillpod's log has the cause"})
			}
		}()
		next.ServeHTTP(w, r)
	})
}

// closeWhenDraining moves kept-alive callers to another replica between two requests, which is the only safe moment.
func (h *handler) closeWhenDraining(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if h.draining.Load() {
			w.Header().Set("Connection", "close")
		}
		next.ServeHTTP(w, r)
	})
}
