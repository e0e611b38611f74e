package replay

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/caller"
)

const cloudLoggingCaveat = "Cloud Logging has no groups and no token details, so a write that break-glass or another exemption " +
	"by group, self or ownNode would lift is shown as not exempt. Status writes are there only if Data Access logs are on."

// auditLog is the part of a google.cloud.audit.AuditLog that matters here.
type auditLog struct {
	MethodName         string `json:"methodName"`
	ResourceName       string `json:"resourceName"`
	AuthenticationInfo struct {
		PrincipalEmail string `json:"principalEmail"`
		// AuthoritySelector is the impersonated user.
		AuthoritySelector string `json:"authoritySelector"`
	} `json:"authenticationInfo"`
	Status   responseStatus `json:"status"`
	Request  jsontext.Value `json:"request"`
	Response jsontext.Value `json:"response"`
}

// readLogEntry reads what GKE makes of an Event.
func readLogEntry(r record) *event {
	var payload auditLog
	e := &event{stage: finalStage, caveat: cloudLoggingCaveat}
	e.malformed = cmp.Or(
		member(r, "protoPayload", &payload), member(r, "insertId", &e.auditID),
		member(r, "timestamp", &e.time), member(r, "labels", &e.annotations),
	)
	// As in io.k8s.core.v1.pods.status.patch and core/v1/namespaces/shop/pods/web/status.
	method, isCore := strings.CutPrefix(payload.MethodName, "io.k8s.core.v1.")
	if !isCore {
		return e
	}
	_, path, _ := strings.Cut(payload.ResourceName, "namespaces/")
	steps := append(strings.SplitN(path, "/", 5), "", "", "")
	parts := strings.Split(method, ".")
	e.verb = parts[len(parts)-1]
	e.object = objectRef{Resource: parts[0], Namespace: steps[0], Name: steps[2], Subresource: validation.Subresource(steps[3])}
	if len(parts) > 2 {
		e.object.Subresource = validation.Subresource(parts[1])
	}
	if _, isDryRun := e.annotations["command.gke.io/dryRun"]; isDryRun {
		e.requestURI = "/?dryRun=All"
	}
	e.user = withImpliedGroups(cmp.Or(payload.AuthenticationInfo.AuthoritySelector, payload.AuthenticationInfo.PrincipalEmail))
	e.status = responseStatus{payload.httpCode(), payload.Status.Message}
	e.request, e.response = withIntegers(payload.Request), withIntegers(payload.Response)
	return e
}

func (l auditLog) httpCode() int {
	const ok, invalidArgument, permissionDenied = 0, 3, 7 // google.rpc.Code
	var failure responseStatus
	switch l.Status.Code {
	case ok:
		return http.StatusOK
	case invalidArgument: // Both 400 and 422.
		decode(withIntegers(l.Response), &failure)
		return cmp.Or(failure.Code, http.StatusUnprocessableEntity)
	case permissionDenied:
		return http.StatusForbidden
	default:
		return http.StatusInternalServerError
	}
}

// withIntegers respells numbers such as 30.0, since a protobuf Struct has only doubles.
func withIntegers(body jsontext.Value) jsontext.Value {
	_ = body.Compact(jsontext.CanonicalizeRawFloats(true)) // On failure it is left for its reader to refuse.
	return body
}

// withImpliedGroups adds the groups that follow from a name. Without its own, a kubelet would be
// taken for a stranger.
func withImpliedGroups(name string) authenticationv1.UserInfo {
	user := authenticationv1.UserInfo{Username: name}
	if account, isAccount := caller.ServiceAccount(user); isAccount {
		namespace, _, _ := strings.Cut(account, "/")
		user.Groups = []string{"system:serviceaccounts", "system:serviceaccounts:" + namespace}
	} else if strings.HasPrefix(name, "system:node:") {
		user.Groups = []string{"system:nodes"}
	}
	if name != "" && name != "system:anonymous" {
		user.Groups = append(user.Groups, "system:authenticated")
	}
	return user
}
