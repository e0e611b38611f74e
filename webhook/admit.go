package webhook

import (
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

	"github.com/stillpod/stillpod/webhook/internal/review"
)

const contentTypeJSON = "application/json"

// A judge answers a pod update. It cannot fail: a denial is a result.
type judge func(c *call) admissionv1.AdmissionResponse

// A call is one review, and what is known of it so far.
type call struct {
	*review.Request // nil until it is decoded
	traceparent     string
	span            trace.Span
}

// An httpError means that no verdict was reached.
type httpError struct {
	code  int
	cause string
}

func (e *httpError) Error() string { return e.cause }

// admit is the transport around a judge.
func (h *handler) admit(route string, judge judge) http.HandlerFunc {
	duration := h.metrics.duration.WithLabelValues(route)
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		c := &call{traceparent: r.Header.Get("Traceparent"), span: h.startSpan(r, route)}
		defer c.span.End()
		answer, err := h.respond(r, c, judge)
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

// respond gives back the review's memory before the answer is written, so that a caller who is
// slow to read holds only the answer.
func (h *handler) respond(r *http.Request, c *call, judge judge) (answer []byte, err error) {
	if contentType := r.Header.Get("Content-Type"); contentType != contentTypeJSON {
		if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != contentTypeJSON {
			return nil, &httpError{http.StatusUnsupportedMediaType, "send the header Content-Type: application/json"}
		}
	}
	buffer := h.buffers.Get().(*[smallBody]byte)
	defer h.buffers.Put(buffer)
	body, err := readBody(r, buffer[:])
	if err != nil {
		return nil, err
	}
	share := connOf(r).share
	share.beginStep(onServer)
	defer share.beginStep(onPeer)
	err = h.turns.run(r.Context(), body, func(admitHeavy func() error) (err error) {
		if c.Request, err = h.decoder.Decode(body, admitHeavy); err != nil {
			return err
		}
		defer func() { c.Request = nil }()
		answer, err = h.answer(c, judge)
		return err
	})
	if err == nil && !share.hold(max(0, cap(answer)-smallBody)) {
		return nil, errBusy()
	}
	return answer, err
}

func (h *handler) answer(c *call, judge judge) ([]byte, error) {
	if len(c.UID) > maxUID {
		return nil, fmt.Errorf("request.uid is longer than %d bytes", maxUID)
	}
	if c.New == nil {
		judge = h.outOfScope
	}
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
	if httpErr, ok := errors.AsType[*httpError](err); ok {
		code = httpErr.code
	} else if _, ok := errors.AsType[*review.TooLargeError](err); ok {
		code = http.StatusRequestEntityTooLarge
	}
	cause := oneLine(err.Error(), maxLineRunes)
	h.metrics.badRequests.WithLabelValues(strconv.Itoa(code)).Inc()
	fields := []zap.Field{zap.Int("code", code), zap.String("cause", cause), logText("path", r.URL.Path), zap.String("remote", r.RemoteAddr)}
	if c != nil {
		c.span.SetStatus(codes.Error, http.StatusText(code)) // The cause can name a key of the pod's.
		if c.Request != nil {
			fields = append(fields, c.logFields()...)
		}
	}
	h.logger.Warn("bad request", fields...)
	http.Error(w, cause, code)
}
