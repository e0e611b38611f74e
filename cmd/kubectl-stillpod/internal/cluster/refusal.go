package cluster

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/fields"
	"github.com/stillpod/stillpod/manifests/installed"
)

// Refuser is the kind of thing that refused an update.
type Refuser string

// A failed call is a webhook that gave no answer and fails closed, or a policy that could not be evaluated.
const (
	Kubernetes Refuser = "kubernetes"
	Stillpod   Refuser = "stillpod"
	Admission  Refuser = "admission"
	FailedCall Refuser = "failed-call"
)

// Refusal is why an update would not be stored.
type Refusal struct {
	By Refuser `json:"by"`
	// Name is that of the webhook or the policy.
	Name    string   `json:"name,omitempty"`
	Message string   `json:"message"`
	Fields  []string `json:"fields,omitempty"`
}

// IsStillpod reports whether the webhook or the policy is one of stillpod's, whether or not it answered.
func (r *Refusal) IsStillpod() bool {
	return strings.HasSuffix(r.Name, ".stillpod.dev") || strings.HasPrefix(r.Name, installed.EnforcePrefix)
}

// refusalOf returns nil for an error that is no verdict on the update. The API server tells who
// refused only in the words of its message.
func refusalOf(err error, stored *corev1.Pod) *Refusal {
	failure, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok {
		return nil
	}
	status := failure.Status()
	find := func(pattern string) []string { return regexp.MustCompile(pattern).FindStringSubmatch(status.Message) }
	r := &Refusal{By: Admission}
	if call := find(`^Internal error occurred: failed calling webhook "(.*?)": (.*)`); call != nil {
		return &Refusal{By: FailedCall, Name: call[1], Message: call[2]}
	} else if hook := find(`^admission webhook "(.*?)" denied the request:? (.*)`); hook != nil {
		r.Name, r.Message = hook[1], hook[2]
	} else if policy := find(`^pods "[^"]*" is forbidden: (?:ValidatingAdmissionPolicy|policy) ['"](.*?)['"].*? denied request: (.*)`); policy != nil {
		r.Name, r.Message = policy[1], policy[2]
		if r.IsStillpod() && !strings.HasPrefix(r.Message, "stillpod") {
			return &Refusal{By: FailedCall, Name: r.Name, Message: r.Message}
		}
	} else if apierrors.IsInvalid(err) {
		// Kubernetes' own message quotes the pod, env values and all.
		r.By, r.Message = Kubernetes, "the update breaks Kubernetes' rules for pods"
	} else if apierrors.IsForbidden(err) && find(`cannot \S+ resource`) == nil {
		r.Name, r.Message = "a built-in admission plugin", status.Message
	} else {
		return nil
	}
	if r.IsStillpod() {
		r.By = Stillpod
	}
	if status.Details == nil {
		return r
	}
	for _, cause := range status.Details.Causes {
		named := []string{cause.Field}
		if inDiff := fields.InDiff(&stored.Spec, cause.Message); r.By == Kubernetes && len(inDiff) > 0 {
			named = inDiff
		}
		for _, field := range named {
			if field != "" && !slices.Contains(r.Fields, field) {
				r.Fields = append(r.Fields, field)
			}
		}
	}
	return r
}

// String says who refused, and in what words.
func (r *Refusal) String() string {
	switch r.By {
	case Kubernetes, Stillpod:
		return r.Message
	case FailedCall:
		return "the call to " + r.Name + " failed: " + r.Message
	default:
		return r.Name + " denies it: " + r.Message
	}
}
