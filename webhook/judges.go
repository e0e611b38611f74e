package webhook

import (
	"net/http"
	"time"

	"go.uber.org/zap"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

func (h *handler) validator(profile *policy.Profile, verdict verdict) judge {
	// If only a grant lifts a denial, and the API server has let the update through, it has found one.
	profile = profile.With(policy.Circumstances{Granted: verdict == asAllowed})
	decide := profile.DecideAccepted
	if verdict == asJudged {
		decide = profile.Decide
	}
	return func(request *call) admissionv1.AdmissionResponse {
		update := validation.NewUpdate(request.Subresource, request.Old, request.New)
		decision := decide(update, request.User)
		if verdict.overrule(&decision) {
			h.metrics.disagreements.WithLabelValues(profile.Name(), string(verdict)).Inc()
			h.Logger.Warn("the API server's verdict is not this server's, and stands", append(request.logFields(), zap.String("route", string(verdict)))...)
		}
		h.metrics.countDecision(profile.Name(), request.Subresource, decision)
		h.countByNamespace(request, profile.Name(), update, decision)
		request.traceDecision(profile.Name(), decision)
		if len(decision.Findings) == 0 {
			h.Logger.Debug("decision", append(request.logFields(), zap.String("profile", profile.Name()), zap.String("decision", decision.Outcome()))...)
			return admissionv1.AdmissionResponse{Allowed: true}
		}

		effect := update.Forecast(time.Now())
		h.Logger.Info("decision", append(request.logFields(), decisionFields(profile.Name(), decision, effect)...)...)
		response := admissionv1.AdmissionResponse{
			Allowed:          decision.Allowed(),
			Warnings:         warnings(decision.Describe(policy.Warn, effect), profile.Help()),
			AuditAnnotations: auditAnnotations(profile.Name(), decision, effect),
		}
		if !response.Allowed {
			response.Result = denial(profile, request.Old.Name, decision, effect)
		}
		return response
	}
}

// undecoded answers by the route's verdict alone, so that no pod is a way out of the records.
func (h *handler) undecoded(profile *policy.Profile, action policy.Action) judge {
	return func(request *call) admissionv1.AdmissionResponse {
		h.metrics.countOutcome(profile.Name(), request.Subresource, string(action))
		h.metrics.undecoded.WithLabelValues(profile.Name()).Inc()
		h.Logger.Info("decision", append(request.logFields(), zap.String("profile", profile.Name()), zap.String("decision", string(action)))...)
		response := admissionv1.AdmissionResponse{
			Allowed:          action != policy.Deny,
			AuditAnnotations: map[string]string{"profile": profile.Name(), "decision": string(action), "undecoded": request.undecoded},
		}
		why := "stillpod cannot say which guard fired, since it could not read the pod: " + request.undecoded
		if response.Allowed {
			response.Warnings = warnings([]string{"profile " + profile.Name() + " watches for this change", why}, profile.Help())
		} else {
			response.Result = &metav1.Status{
				Status: metav1.StatusFailure, Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden,
				Message: "stillpod's profile " + profile.Name() + " refuses this change; " + why + " " + profile.Tag(policy.Decision{}, action).String(),
			}
		}
		return response
	}
}

func (h *handler) outOfScope(request *call) admissionv1.AdmissionResponse {
	h.metrics.outOfScope.Inc()
	h.Logger.Warn("registered too widely", logText("uid", request.UID), logText("operation", string(request.Operation)),
		logText("kind", request.Kind.Kind), logText("resource", request.Resource.Resource))
	return admissionv1.AdmissionResponse{
		Allowed:  true,
		Warnings: warnings([]string{"this webhook is registered too widely: it judges only pod UPDATEs, so narrow its rules"}, ""),
	}
}
