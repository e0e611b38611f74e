// Package review decodes AdmissionReviews, and is the one fast path in stillpod.
//
// The API server serialises the old and the new pod alike, so members with equal bytes are
// equal. Those are left out of both pods unless the engine reads them (see reads.go). Unequal
// bytes prove nothing: they are decoded, and the typed engine compares them. FuzzDecode holds
// the result to that of decoding everything.
package review

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	admissionv1 "k8s.io/api/admission/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/quantity"
)

const maxPooledBody = 128 << 10

// Request is the part of an admission request that stillpod uses.
type Request struct {
	UID         string                      `json:"uid"`
	Kind        metav1.GroupVersionKind     `json:"kind"`
	Resource    metav1.GroupVersionResource `json:"resource"`
	Subresource validation.Subresource      `json:"subResource"`
	Namespace   string                      `json:"namespace"`
	Name        string                      `json:"name"`
	Operation   admissionv1.Operation       `json:"operation"`
	User        authenticationv1.UserInfo   `json:"userInfo"`

	// Old and New are nil unless this is a pod update. They are incomplete, and fit only for judging it.
	New *corev1.Pod `json:"object"`
	Old *corev1.Pod `json:"oldObject"`

	DryRun bool `json:"dryRun"`

	record record
}

type envelope struct {
	Kind       string  `json:"kind"`
	APIVersion string  `json:"apiVersion"`
	Request    Request `json:"request"`
}

// Decoder is safe for concurrent use.
type Decoder struct {
	envelope *shape
	options  json.Options
	scratch  sync.Pool // of *decoding
}

// NewDecoder returns a Decoder for the rules, and for guards that read the given fields.
func NewDecoder(guards [][]string) *Decoder {
	return &Decoder{envelope: envelopeShape(guards), options: typedOptions()}
}

// Decode reads one review. Only [Request.DecodeManagedFields] goes back to body.
//
// Before a review's decoded size passes HeavySize, Decode calls admit, once, and gives up if
// that fails. Past MaxSize it returns a [*TooLargeError]. With an error in the pods, it still
// returns the rest of the request.
func (d *Decoder) Decode(body []byte, admit func() error) (*Request, error) {
	s, _ := d.scratch.Get().(*decoding)
	if s == nil {
		s = &decoding{options: d.options}
	}
	// The scratch space points into the body, and must not keep a large one alive.
	if len(body) <= maxPooledBody {
		defer d.scratch.Put(s)
	}
	s.current, s.budget, s.values = always, budget{admit: admit}, s.values[:0]

	top, err := s.splitBody(d.envelope, body)
	if err != nil {
		return nil, fmt.Errorf("the body is not valid JSON: %w", err)
	}
	var review envelope
	into := reflect.ValueOf(&review).Elem()
	if err := s.fillStruct(d.envelope, top, top, into, into); err != nil {
		return nil, err
	}
	request := &review.Request
	requestShape, members := d.envelope.member(top, "request")
	if err := review.check(members.isObject()); err != nil {
		return nil, err
	}
	if !request.isPodUpdate() {
		return request, nil
	}

	podShape, old := requestShape.member(members, "oldObject")
	_, new := requestShape.member(members, "object")
	if !old.isObject() || !new.isObject() {
		return request, errors.New("a pod UPDATE needs a pod in both request.oldObject and request.object")
	}
	if err := s.fillPods(request, podShape, old, new); err != nil {
		request.Old, request.New = nil, nil
		return request, err
	}
	if request.Old.Namespace == "" && request.New.Namespace == "" {
		request.Old.Namespace = request.Namespace
	}
	request.Namespace, request.Name = cmp.Or(request.Old.Namespace, request.Namespace), cmp.Or(request.Old.Name, request.Name)
	request.record = record{podShape.raw(old, "metadata", "managedFields"), podShape.raw(new, "metadata", "managedFields"), s.budget, s.options}
	return request, nil
}

// fillPods starts again in the rare case that it finds a change which calls for something that it
// has passed over. The second time there is nothing new to find.
func (s *decoding) fillPods(request *Request, pod *shape, old, new value) error {
	s.current = whenSentTo(request.Subresource) | pod.wokenBy(old, new)
	for spent := s.size; ; s.size = spent {
		s.woken, s.passedOver = 0, 0
		request.Old, request.New = &corev1.Pod{}, &corev1.Pod{}
		if err := s.fillStruct(pod, old, new, reflect.ValueOf(request.Old).Elem(), reflect.ValueOf(request.New).Elem()); err != nil {
			return err
		}
		s.woken |= wokenByAnnotations(request.Old, request.New)
		if s.woken&s.passedOver == 0 {
			return nil
		}
		s.current |= s.woken
	}
}

func (e *envelope) check(hasRequest bool) error {
	switch {
	case e.APIVersion != admissionv1.SchemeGroupVersion.String() || e.Kind != "AdmissionReview":
		return errors.New("the body must have apiVersion admission.k8s.io/v1 and kind AdmissionReview")
	case !hasRequest:
		return errors.New("the review has no request")
	case e.Request.UID == "":
		return errors.New("the review has no request.uid")
	case e.Request.Operation == "":
		return errors.New("the review has no request.operation")
	case e.Request.Kind.Kind == "" && e.Request.Resource.Resource == "":
		return errors.New("the review has neither request.kind nor request.resource")
	default:
		return nil
	}
}

func (r *Request) isPodUpdate() bool {
	// A review written by hand may give only one of kind and resource.
	return r.Operation == admissionv1.Update && r.Kind.Group == "" && r.Resource.Group == "" &&
		(r.Kind.Kind == "Pod" || r.Kind.Kind == "" && r.Resource.Resource == "pods")
}

func typedOptions() json.Options {
	// Kubernetes too replaces invalid UTF-8 where it could refuse it.
	return json.JoinOptions(jsontext.AllowInvalidUTF8(true), json.WithUnmarshalers(json.UnmarshalFunc(quantity.Unmarshal)))
}
