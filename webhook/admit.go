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

	route          route
	remote         string
	clientVerified bool
	span           trace.Span
}

// admit is the transport around a route's judges.
func (h *handler) admit(w http.ResponseWriter, r *http.Request, route route) {
	start := time.Now()
	c := &call{route: route, remote: r.RemoteAddr, clientVerified: h.ClientCAs != nil, span: h.startSpan(r, route.kind)}
	defer c.span.End()
	defer func() {
		// A fault is never a denial: failurePolicy has to decide what it means.
		if cause := recover(); cause != nil {
			h.Logger.Error("panic", zap.String("cause", fmt.Sprint(cause)), zap.Stack("stack"))
			h.refuse(w, r, c, bound.Refusal{Code: http.StatusInternalServerError, Cause: "internal error; stillpod's log has the cause"})
		}
	}()
	if h.draining.Load() {
		w.Header().Set("Connection", "close") // The caller moves to another replica between two requests.
	}
	answer, err := h.respond(w, r, c)
	if err != nil {
		h.refuse(w, r, c, err)
		return
	}
	w.Header().Set("Content-Type", contentTypeJSON)
	// Past 2 KiB, net/http would otherwise send the answer in chunks.
	w.Header().Set("Content-Length", strconv.Itoa(len(answer)))
	_, _ = w.Write(answer) // A caller that has gone needs no answer.
	h.metrics.duration.WithLabelValues(route.kind).Observe(time.Since(start).Seconds())
}

func (h *handler) respond(w http.ResponseWriter, r *http.Request, c *call) ([]byte, error) {
	switch mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); {
	case c.route.withPods == nil:
		return nil, bound.Refusal{Code: http.StatusNotFound,
			Cause: fmt.Sprintf("no such route; use /explain, /validate, /validate/PROFILE, /enforce/PROFILE or /report/PROFILE, with a profile from %v", h.Policy.ProfileNames())}
	case r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		return nil, bound.Refusal{Code: http.StatusMethodNotAllowed, Cause: "send an AdmissionReview with POST"}
	case mediaType != contentTypeJSON:
		return nil, bound.Refusal{Code: http.StatusUnsupportedMediaType, Cause: "send the header Content-Type: application/json"}
	}
	buffer := h.buffers.Get().(*[bound.SmallBody]byte)
	defer h.buffers.Put(buffer)
	body, err := bound.ReadBody(r, buffer)
	return bound.Answering(r, func() (answer []byte, _ error) {
		if err == nil {
			answer, err = h.decodeAndJudge(r.Context(), c, body)
		}
		if err == nil {
			return answer, nil
		}
		endTurn, _ := h.turns.Take(r.Context(), 0)
		defer endTurn()
		var isPodUpdate bool
		if c.Head, isPodUpdate = h.decoder.Head(body[:min(len(body), bound.SmallBody)]); !isPodUpdate || c.route.withoutPods == nil {
			return nil, err
		}
		c.undecoded = oneLine(err.Error(), maxLineRunes)
		return answerOf(c, c.route.withoutPods)
	})
}

func (h *handler) decodeAndJudge(ctx context.Context, c *call, body []byte) (answer []byte, err error) {
	if c.size, err = podjson.Size(body); err != nil {
		return nil, fmt.Errorf("the body cannot be decoded: %w", err)
	}
	endTurn, err := h.turns.Take(ctx, c.size)
	if err != nil {
		return nil, err
	}
	defer endTurn()
	defer func() { c.Request = review.Request{} }() // Its memory goes with the turn.
	if c.Request, err = h.decoder.Decode(body, c.route.kind == explaining); err != nil {
		return nil, err
	} else if !c.IsPodUpdate() {
		return answerOf(c, h.outOfScope)
	}
	return answerOf(c, c.route.withPods)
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

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, c *call, err error) {
	code := http.StatusBadRequest
	if refusal, ok := errors.AsType[bound.Refusal](err); ok {
		code = refusal.Code
	} else if errors.Is(err, podjson.ErrTooLarge) {
		code = http.StatusRequestEntityTooLarge
	}
	cause := oneLine(err.Error(), maxLineRunes)
	h.metrics.badRequests.WithLabelValues(strconv.Itoa(code)).Inc()
	fields := []zap.Field{zap.Int("code", code), zap.String("cause", cause), logText("path", r.URL.Path)}
	c.span.SetStatus(codes.Error, http.StatusText(code)) // The cause can name a key of the pod's.
	h.Logger.Warn("bad request", append(fields, c.logFields()...)...)
	http.Error(w, cause, code)
}
