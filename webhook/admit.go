package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/validation/podjson"
	"github.com/stillpod/stillpod/webhook/internal/bound"
	"github.com/stillpod/stillpod/webhook/internal/review"
)

const contentTypeJSON = "application/json"

// A judge answers a pod update. It cannot fail: a denial is a result.
type judge func(c *call) admissionv1.AdmissionResponse

// A call is one review, and what is known of it so far.
type call struct {
	review.Request
	// undecoded says why there are no pods, if only the request's head could be read.
	undecoded string
	// size is what podjson has counted.
	size int

	remote         string
	clientVerified bool
	traceparent    string
	span           trace.Span
}

// An httpError means that no verdict was reached.
type httpError struct {
	code  int
	cause string
}

func (e *httpError) Error() string { return e.cause }

// admit is the transport around a judge. An update whose pods cannot be decoded goes to
// withoutPods, or gets an HTTP error if that is nil.
func (h *handler) admit(route string, withPods, withoutPods judge) http.HandlerFunc {
	duration := h.metrics.duration.WithLabelValues(route)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		c := &call{remote: r.RemoteAddr, clientVerified: h.verifiesClients, traceparent: r.Header.Get("Traceparent"), span: h.startSpan(r, route)}
		defer c.span.End()
		answer, err := h.respond(r, c, withPods, withoutPods)
		if err != nil {
			h.refuse(w, r, c, err)
			return
		}
		w.Header().Set("Content-Type", contentTypeJSON)
		// Past 2 KiB, net/http would otherwise send the answer in chunks.
		w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
		_, _ = w.Write(answer) // A caller that has gone needs no answer.
		duration.Observe(time.Since(start).Seconds())
	}
}

func (h *handler) respond(r *http.Request, c *call, withPods, withoutPods judge) ([]byte, error) {
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != contentTypeJSON {
		return nil, &httpError{http.StatusUnsupportedMediaType, "send the header Content-Type: application/json"}
	}
	buffer := h.buffers.Get().(*[bound.SmallBody]byte)
	defer h.buffers.Put(buffer)
	body, err := bound.ReadBody(r, buffer)
	return bound.Answering(r, func() (answer []byte, _ error) {
		if err == nil {
			answer, err = h.decodeAndJudge(r.Context(), c, body, withPods)
		}
		if err != nil {
			h.turns.Light(func() {
				var isPodUpdate bool
				if c.Head, isPodUpdate = h.decoder.Head(body[:min(len(body), bound.SmallBody)]); isPodUpdate && withoutPods != nil {
					c.undecoded = oneLine(err.Error(), maxLineRunes)
					answer, err = answerOf(c, withoutPods)
				}
			})
		}
		return answer, err
	})
}

func (h *handler) decodeAndJudge(ctx context.Context, c *call, body []byte, judge judge) (answer []byte, err error) {
	if h.turns.Light(func() { c.size, err = podjson.Size(body) }); err != nil {
		return nil, fmt.Errorf("the body cannot be decoded: %w", err)
	}
	hadTurn := h.turns.Run(ctx, c.size, func() {
		defer func() { c.Request = review.Request{} }() // Its memory goes with the turn.
		if c.Request, err = h.decoder.Decode(body); err != nil {
			return
		} else if !c.IsPodUpdate() {
			judge = h.outOfScope
		}
		answer, err = answerOf(c, judge)
	})
	if !hadTurn {
		return nil, bound.ErrBusy
	}
	return answer, err
}

func answerOf(c *call, judge judge) ([]byte, error) {
	response := judge(c)
	response.UID = types.UID(c.UID)
	answer, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
		Response: &response,
	})
	return append(answer, '\n'), err
}

func statusOf(err error) int {
	switch httpErr, isHTTP := errors.AsType[*httpError](err); {
	case isHTTP:
		return httpErr.code
	case errors.Is(err, bound.ErrTooLarge), errors.Is(err, podjson.ErrTooLarge):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, bound.ErrTooSlow):
		return http.StatusRequestTimeout
	case errors.Is(err, bound.ErrBusy):
		return http.StatusServiceUnavailable
	default:
		return http.StatusBadRequest
	}
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, c *call, err error) {
	code := statusOf(err)
	cause := oneLine(err.Error(), maxLineRunes)
	h.metrics.badRequests.WithLabelValues(strconv.Itoa(code)).Inc()
	fields := []zap.Field{zap.Int("code", code), zap.String("cause", cause), logText("path", r.URL.Path)}
	if c == nil {
		fields = append(fields, zap.String("remote", r.RemoteAddr))
	} else {
		c.span.SetStatus(codes.Error, http.StatusText(code)) // The cause can name a key of the pod's.
		fields = append(fields, c.logFields()...)
	}
	h.logger.Warn("bad request", fields...)
	http.Error(w, cause, code)
}
