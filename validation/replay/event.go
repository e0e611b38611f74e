package replay

import (
	"cmp"
	"net/url"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation"
)

// event is the part of an audit.k8s.io/v1 Event that matters here. Every format is read into one.
type event struct {
	level, auditID, stage, requestURI, verb string
	// user is who a webhook sees.
	user              authenticationv1.UserInfo
	object            objectRef
	status            responseStatus
	request, response jsontext.Value
	time              time.Time
	annotations       map[string]string
	// caveat says what the event's format cannot tell.
	caveat string
	// malformed names a member that does not decode, which makes the event useless.
	malformed string
}

type objectRef struct {
	APIGroup        string                 `json:"apiGroup"`
	Resource        string                 `json:"resource"`
	Subresource     validation.Subresource `json:"subresource"`
	Namespace       string                 `json:"namespace"`
	Name            string                 `json:"name"`
	ResourceVersion string                 `json:"resourceVersion"`
}

type responseStatus struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

const (
	fullLevel  = "RequestResponse"
	finalStage = "ResponseComplete"
)

// readEvent reads an Event as the API server writes it, or returns nil.
func readEvent(r record) *event {
	e := &event{request: r["requestObject"], response: r["responseObject"]}
	var impersonated *authenticationv1.UserInfo
	e.malformed = cmp.Or(
		member(r, "level", &e.level), member(r, "auditID", &e.auditID), member(r, "stage", &e.stage),
		member(r, "requestURI", &e.requestURI), member(r, "verb", &e.verb),
		member(r, "user", &e.user), member(r, "impersonatedUser", &impersonated),
		member(r, "objectRef", &e.object), member(r, "responseStatus", &e.status),
		member(r, "stageTimestamp", &e.time), member(r, "annotations", &e.annotations),
	)
	if e.verb == "" || e.level == "" {
		return nil
	}
	e.user = *cmp.Or(impersonated, &e.user)
	return e
}

// readCutEvent reads what is left of an Event that an export cut short. What it did comes before
// its bodies and its time after them, so it is of use only with a time from the export.
func readCutEvent(r record, at time.Time) *event {
	e := readEvent(r)
	if e == nil || e.malformed != "" || at.IsZero() || e.status.Code == 0 {
		return nil
	}
	if e.time.IsZero() {
		e.time = at
	}
	return e
}

func (e *event) isDryRun() bool {
	if uri, err := url.ParseRequestURI(e.requestURI); err == nil && uri.Query().Get("dryRun") != "" {
		return true
	}
	var deleteOptions struct {
		DryRun []string `json:"dryRun"`
	}
	return e.verb == "delete" && decode(e.request, &deleteOptions) && len(deleteOptions.DryRun) > 0
}

// mayApply reports whether the event may be a server-side apply, which always names its kind.
func (e *event) mayApply() bool {
	var patch struct {
		Kind string `json:"kind"`
	}
	return e.verb == "patch" && decode(e.request, &patch) && patch.Kind != ""
}

// whyNoPod returns the reason that the response is not a pod.
func (e *event) whyNoPod() lack {
	switch {
	case e.response.Kind() == '{':
		return undecodable
	// AKS puts a string in the place of a large body. EKS can drop one without a mark.
	case e.response.Kind() == '"', e.level == fullLevel, e.annotations["audit.k8s.io/truncated"] == "true":
		return truncated
	default:
		return levelTooLow
	}
}
