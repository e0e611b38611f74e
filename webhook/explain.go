package webhook

import (
	"cmp"
	"strings"
	"time"

	"go.uber.org/zap"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/podjson"
	"github.com/stillpod/stillpod/validation/policy"
)

// maxExplained fits an update six times the ordinary size. An explanation goes over the pods several times.
const maxExplained = podjson.MaxSize / 4

// explain runs in the mutating phase, the only one that sees what Kubernetes is about to refuse.
// It must not deny: that would turn a retryable conflict into a refusal.
func (h *handler) explain(request *call) admissionv1.AdmissionResponse {
	response := admissionv1.AdmissionResponse{Allowed: true}
	if sent := request.New.ResourceVersion; sent != "" && sent != request.Old.ResourceVersion {
		return response // The client is about to get a 409, and will start again.
	}
	if request.size > maxExplained {
		request.undecoded = "the pods are too large to explain"
		return h.unexplained(request)
	}
	update := validation.NewUpdate(request.Subresource, request.Old, request.New)
	decision := policy.Explain(update)
	if request.traceDecision("", decision); len(decision.Findings) == 0 {
		return response
	}

	byKubernetes := strings.HasPrefix(request.User.Username, "system:node:") || h.Policy.IsControlPlane(request.User)
	diagnosis := update.Diagnose(validation.DiagnoseOptions{Now: time.Now(), ByKubernetes: byKubernetes})
	for i := 0; diagnosis.Blameless && i < len(decision.Findings); i++ {
		decision.Findings[i].Remedy = ""
	}
	response.Warnings = warnings(append(decision.Describe(policy.Warn, validation.Effect{}), diagnosis.Advice...), h.defaultProfile.Help())
	response.AuditAnnotations = map[string]string{"findings": summary(decision), "origin": string(diagnosis.Origin)}
	cause := cmp.Or(string(diagnosis.Cause), "none")
	h.metrics.explanations.WithLabelValues(cause).Inc()
	// Controllers show their warnings to nobody.
	h.Logger.Info("Kubernetes is about to refuse an update", append(request.logFields(), findingsField(decision),
		zap.String("remedy", strings.Join(decision.Remedies(policy.Warn), "; ")), zap.String("origin", string(diagnosis.Origin)), zap.String("cause", cause), zap.String("advice", strings.Join(diagnosis.Advice, "; ")))...)
	return response
}

func (h *handler) unexplained(request *call) admissionv1.AdmissionResponse {
	h.metrics.explanations.WithLabelValues("undecoded").Inc()
	h.Logger.Info("an update could not be explained", request.logFields()...)
	return admissionv1.AdmissionResponse{Allowed: true}
}
