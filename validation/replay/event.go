package replay

import "github.com/stillpod/stillpod/validation/internal/auditlog"

type event struct{ *auditlog.Event }

// mayApply reports whether the event may be a server-side apply, which always names its kind.
func (e event) mayApply() bool {
	var patch struct {
		Kind string `json:"kind"`
	}
	return e.Verb == "patch" && auditlog.Decode(e.Request, &patch) && patch.Kind != ""
}

// whyNoPod returns the reason that the response is not a pod.
func (e event) whyNoPod() noPodReason {
	switch {
	case e.Response.Kind() == '{':
		return undecodable
	// AKS puts a string in the place of a large body. EKS can drop one without a mark.
	case e.Response.Kind() == '"', e.Level == "RequestResponse", e.Annotations["audit.k8s.io/truncated"] == "true":
		return truncated
	default:
		return levelTooLow
	}
}
