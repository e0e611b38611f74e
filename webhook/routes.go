package webhook

import (
	"cmp"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"

	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/webhook/internal/bound"
	"github.com/stillpod/stillpod/webhook/internal/review"
)

// The two kinds of route, as metrics and spans name them.
const explaining, validating = "explain", "validate"

type handler struct {
	Config
	defaultProfile *policy.Profile

	buffers  sync.Pool // of *[bound.SmallBody]byte
	turns    bound.Turns
	decoder  review.Decoder
	metrics  *metrics
	draining atomic.Bool
}

func newHandler(config Config) (*handler, error) {
	profile, err := config.Policy.Profile(config.Profile)
	if err != nil {
		return nil, err
	}
	config.Tracer = cmp.Or[trace.Tracer](config.Tracer, noop.Tracer{})
	return &handler{
		Config:         config,
		defaultProfile: profile,
		buffers:        sync.Pool{New: func() any { return new([bound.SmallBody]byte) }},
		turns:          bound.NewTurns(),
		decoder:        review.NewDecoder(),
		metrics:        newMetrics(config),
	}, nil
}

// A route's update goes to withoutPods if its pods cannot be decoded, or gets an HTTP error if that is nil.
type route struct {
	kind                  string
	withPods, withoutPods judge
}

func (h *handler) admissionRoutes() http.Handler {
	routes := map[string]route{"/explain": {explaining, h.explain, h.unexplained}, "/validate": {validating, h.validator(h.defaultProfile, asJudged), nil}}
	for _, name := range h.Policy.ProfileNames() {
		profile, _ := h.Policy.Profile(name) // It is one of the policy's own names.
		routes["/validate/"+name] = route{validating, h.validator(profile, asJudged), nil}
		routes["/enforce/"+name] = route{validating, h.validator(profile, asDenied), h.undecoded(profile, policy.Deny)}
		routes["/report/"+name] = route{validating, h.validator(profile, asAllowed), h.undecoded(profile, policy.Warn)}
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { h.admit(w, r, routes[r.URL.Path]) })
}

func (h *handler) probeRoutes() http.Handler {
	router := http.NewServeMux()
	router.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	router.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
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
	router.Handle("GET /metrics", promhttp.HandlerFor(h.metrics.registry, promhttp.HandlerOpts{DisableCompression: true, MaxRequestsInFlight: 4}))
	return router
}

// certificateFault says why the API server would refuse the serving certificate.
func (h *handler) certificateFault() error {
	switch leaf := h.Certificate().Leaf; {
	case time.Now().After(leaf.NotAfter):
		return fmt.Errorf("the serving certificate expired at %s", leaf.NotAfter.Format(time.RFC3339))
	case h.ServiceName != "":
		return leaf.VerifyHostname(h.ServiceName)
	default:
		return nil
	}
}
