package replay

import (
	"cmp"
	"net/url"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
)

// event is the part of an audit.k8s.io/v1 Event that matters here.
type event struct {
	Level            string                     `json:"level"`
	AuditID          string                     `json:"auditID"`
	Stage            string                     `json:"stage"`
	RequestURI       string                     `json:"requestURI"`
	Verb             string                     `json:"verb"`
	User             authenticationv1.UserInfo  `json:"user"`
	ImpersonatedUser *authenticationv1.UserInfo `json:"impersonatedUser"`
	ObjectRef        struct {
		APIGroup        string                 `json:"apiGroup"`
		Resource        string                 `json:"resource"`
		Subresource     validation.Subresource `json:"subresource"`
		Namespace       string                 `json:"namespace"`
		Name            string                 `json:"name"`
		ResourceVersion string                 `json:"resourceVersion"`
	} `json:"objectRef"`
	ResponseStatus struct {
		Code int `json:"code"`
	} `json:"responseStatus"`
	RequestObject  jsontext.Value    `json:"requestObject"`
	ResponseObject jsontext.Value    `json:"responseObject"`
	StageTimestamp time.Time         `json:"stageTimestamp"`
	Annotations    map[string]string `json:"annotations"`
}

type podKey struct{ namespace, name string }

type writeKind int

const (
	created writeKind = iota
	updated
	refused
	bound
	evicted
	deleted
)

// A write is what one event did to one pod.
type write struct {
	*event
	kind    writeKind
	key     podKey
	pod     *corev1.Pod        // as stored afterwards, if the event has it
	binding *metav1.ObjectMeta // likewise
	size    int                // of the JSON it came from
}

// caller is who a webhook sees.
func (e *event) caller() authenticationv1.UserInfo { return *cmp.Or(e.ImpersonatedUser, &e.User) }

func (e *event) isDryRun() bool {
	if uri, err := url.ParseRequestURI(e.RequestURI); err == nil && uri.Query().Get("dryRun") != "" {
		return true
	}
	if e.Verb != "delete" && e.Verb != "deletecollection" && e.ObjectRef.Subresource != "eviction" {
		return false
	}
	// These carry their options in the body.
	var body struct {
		DryRun        []string `json:"dryRun"`
		DeleteOptions struct {
			DryRun []string `json:"dryRun"`
		} `json:"deleteOptions"`
	}
	return decode(e.RequestObject, &body) && len(body.DryRun)+len(body.DeleteOptions.DryRun) > 0
}

func (e *event) kind() (kind writeKind, isWrite bool) {
	ref := e.ObjectRef
	switch {
	case ref.APIGroup != "" || e.Stage != "ResponseComplete":
		return 0, false
	case e.Verb == "create" && (ref.Resource == "bindings" || ref.Resource == "pods" && ref.Subresource == "binding"):
		return bound, true
	case ref.Resource != "pods":
		return 0, false
	case e.Verb == "create" && ref.Subresource == "eviction":
		return evicted, true
	case e.Verb == "update", e.Verb == "patch":
		if e.ResponseStatus.Code == 201 {
			return created, true // by server-side apply
		}
		return updated, ref.Subresource.Known()
	case e.Verb == "delete", e.Verb == "deletecollection":
		return deleted, ref.Subresource == ""
	default:
		return created, e.Verb == "create" && ref.Subresource == ""
	}
}

// writes returns what the event did to pods.
func (e *event) writes(coverage *Coverage) []*write {
	kind, isWrite := e.kind()
	if !isWrite {
		return nil
	}
	w := &write{event: e, kind: kind, key: podKey{e.ObjectRef.Namespace, e.ObjectRef.Name}, size: len(e.RequestObject) + len(e.ResponseObject)}
	defer func() { e.RequestObject, e.ResponseObject = nil, nil }()

	switch code := e.ResponseStatus.Code; {
	case kind == updated && code == 422:
		w.kind = refused
		return []*write{w}
	case code < 200 || code > 299:
		return nil
	case e.isDryRun():
		if kind == updated {
			coverage.DryRuns++
		}
		return nil
	case kind == bound:
		var binding corev1.Binding
		if decode(e.RequestObject, &binding) {
			w.binding, w.key.name = &binding.ObjectMeta, binding.Name
		}
		return []*write{w}
	case e.Verb == "deletecollection":
		var list corev1.PodList
		decode(e.ResponseObject, &list)
		var writes []*write
		for _, pod := range list.Items {
			writes = append(writes, &write{event: e, kind: deleted, key: keyOf(&pod), pod: &pod, size: w.size / len(list.Items)})
		}
		return writes
	}
	// A pod made with generateName has its name only in the response.
	if pod := new(corev1.Pod); kind != evicted && decode(e.ResponseObject, pod) && pod.Kind == "Pod" {
		w.pod, w.key = pod, keyOf(pod)
	}
	return []*write{w}
}

func decode[T any](raw jsontext.Value, into *T) bool {
	return json.Unmarshal(raw, into, jsontext.AllowInvalidUTF8(true)) == nil
}

func keyOf(pod *corev1.Pod) podKey { return podKey{pod.Namespace, pod.Name} }

// revision orders the versions of one pod. It is 0 where there is none.
func revision(pod *corev1.Pod) uint64 {
	if pod == nil {
		return 0
	}
	n, _ := strconv.ParseUint(pod.ResourceVersion, 10, 64)
	return n
}
