package webhook

import (
	"encoding/json"
	"errors"
	"mime"
	"net/http"
	"strconv"
	"time"

	"go.uber.org/zap"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/webhook/internal/review"
)

const contentTypeJSON = "application/json"

// A judge answers a pod update. It cannot fail: a denial is a result.
type judge func(request *review.Request, traceparent string) admissionv1.AdmissionResponse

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
		response, err := h.respond(w, r, judge)
		if err != nil {
			h.refuse(w, r, err)
			return
		}
		body, err := json.Marshal(admissionv1.AdmissionReview{
			TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"},
			Response: &response,
		})
		if err != nil {
			panic(err) // A response holds only strings and numbers.
		}
		w.Header().Set("Content-Type", contentTypeJSON)
		_, _ = w.Write(append(body, '\n')) // A caller that has gone needs no answer.
		duration.Observe(time.Since(start).Seconds())
	}
}

// respond gives back the review's memory before the answer is written, so that a caller who is
// slow to read holds none.
func (h *handler) respond(w http.ResponseWriter, r *http.Request, judge judge) (response admissionv1.AdmissionResponse, err error) {
	if contentType := r.Header.Get("Content-Type"); contentType != contentTypeJSON {
		if mediaType, _, _ := mime.ParseMediaType(contentType); mediaType != contentTypeJSON {
			return response, &httpError{http.StatusUnsupportedMediaType, "send the header Content-Type: application/json"}
		}
	}
	upload := h.intake.begin(w, r)
	defer upload.release()
	body, err := upload.read()
	if err != nil {
		return response, err
	}
	request, err := h.decoder.Decode(body, upload.admitHeavy)
	if err != nil {
		return response, err
	}

	if request.New == nil {
		response = h.outOfScope(request)
	} else {
		response = judge(request, r.Header.Get("Traceparent"))
	}
	response.UID = types.UID(request.UID)
	return response, nil
}

func (h *handler) refuse(w http.ResponseWriter, r *http.Request, err error) {
	code := http.StatusBadRequest
	if httpErr, ok := errors.AsType[*httpError](err); ok {
		code = httpErr.code
	} else if _, ok := errors.AsType[*review.TooLargeError](err); ok {
		code = http.StatusRequestEntityTooLarge
	}
	cause := oneLine(err.Error(), maxLineRunes)
	h.metrics.badRequests.WithLabelValues(strconv.Itoa(code)).Inc()
	h.logger.Warn("bad request", zap.Int("code", code), zap.String("cause", cause),
		logText("path", r.URL.Path), zap.String("remote", r.RemoteAddr))
	http.Error(w, cause, code)
}
