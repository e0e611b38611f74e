package webhook

import (
	"cmp"

	"go.uber.org/zap"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/webhook/internal/review"
)

// explain runs in the mutating phase, the only one that sees what Kubernetes is about to refuse.
// It must not deny: that would turn a retryable conflict into a refusal.
func (h *handler) explain(request *review.Request, traceparent string) admissionv1.AdmissionResponse {
	response := admissionv1.AdmissionResponse{Allowed: true}
	if sent := request.New.ResourceVersion; sent != "" && sent != request.Old.ResourceVersion {
		return response // The client is about to get a 409, and will start again.
	}
	update := validation.NewUpdate(request.Subresource, request.Old, request.New)
	decision := policy.Explain(update)
	if len(decision.Findings) == 0 {
		return response
	}

	lines := decision.Describe(policy.Warn, validation.Effect{})
	cause := update.LikelyCause()
	if cause != "" {
		lines = append(lines, cause.Advice())
	}
	response.Warnings = warnings(lines)
	response.AuditAnnotations = map[string]string{"findings": summary(decision)}
	causeName := cmp.Or(string(cause), "none")
	h.metrics.explanations.WithLabelValues(causeName).Inc()
	// Controllers show their warnings to nobody.
	h.logger.Info("Kubernetes is about to refuse an update", append(requestFields(request, traceparent),
		findingsField(decision), zap.String("cause", causeName), zap.String("advice", cause.Advice()))...)
	return response
}
