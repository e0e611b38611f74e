// Package podfile reads pods and AdmissionReviews from files as people have them.
package podfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/podjson"
)

// Request is one pod update.
type Request struct {
	Subresource validation.Subresource    `json:"subResource"`
	User        authenticationv1.UserInfo `json:"userInfo"`
	Old         *corev1.Pod               `json:"oldObject"`
	New         *corev1.Pod               `json:"object"`
}

// ReadPod returns the one pod in a file. It passes over other kinds beside it, which is how
// helm template prints a chart.
func ReadPod(path string, stdin io.Reader) (_ *corev1.Pod, err error) {
	defer addName(path, &err)
	objects, err := readObjects(path, stdin)
	if err != nil {
		return nil, err
	}
	pods := slices.DeleteFunc(slices.Clone(objects), func(o object) bool { return o.Kind != "Pod" && o.Kind != "" })
	switch {
	case len(pods) == 0:
		return nil, fmt.Errorf("holds %s, not a Pod", describe(objects))
	case len(pods) > 1:
		return nil, fmt.Errorf("holds %d pods (%s); give one", len(pods), describe(pods))
	case pods[0].APIVersion != "" && pods[0].APIVersion != "v1":
		return nil, fmt.Errorf("has apiVersion %q, but a Pod's is v1", pods[0].APIVersion)
	}

	var pod corev1.Pod
	if err := decodePods(pods[0].json, &pod, json.RejectUnknownMembers(true)); err != nil {
		return nil, err
	}
	if pod.Kind == "" && len(pod.Spec.Containers) == 0 {
		return nil, errors.New("has no kind and no containers, so it is not a Pod")
	}
	return &pod, nil
}

// ReadReview returns the pod update in an AdmissionReview. Like the server, it ignores fields
// that it does not know.
func ReadReview(path string, stdin io.Reader) (_ Request, err error) {
	defer addName(path, &err)
	objects, err := readObjects(path, stdin)
	if err != nil {
		return Request{}, err
	}
	if len(objects) != 1 || objects[0].Kind != "AdmissionReview" {
		return Request{}, fmt.Errorf("holds %s, not one AdmissionReview; to compare two pods, give two files", describe(objects))
	}
	var review struct {
		Request struct {
			Request
			Kind      metav1.GroupVersionKind `json:"kind"`
			Operation string                  `json:"operation"`
			Namespace string                  `json:"namespace"`
		} `json:"request"`
	}
	err = decodePods(objects[0].json, &review)
	switch request := review.Request; {
	case request.Kind.Kind != "" && request.Kind.Kind != "Pod":
		return Request{}, fmt.Errorf("is a review of a %q, not of a Pod", request.Kind.Kind)
	case err != nil:
		return Request{}, err
	case request.Operation != "UPDATE":
		return Request{}, fmt.Errorf("has request.operation %q; only an UPDATE can be checked", request.Operation)
	case request.Old == nil || request.New == nil:
		return Request{}, errors.New("needs a pod in both request.oldObject and request.object")
	default:
		if request.Old.Namespace == "" && request.New.Namespace == "" {
			request.Old.Namespace = request.Namespace
		}
		return request.Request, nil
	}
}

func describe(objects []object) string {
	const most = 5
	var names []string
	for _, o := range objects[:min(len(objects), most)] {
		if o.Kind == "" {
			o.Kind = "an object with no kind"
		} else if strings.ContainsFunc(o.Kind, unicode.IsSpace) {
			o.Kind = strconv.Quote(o.Kind) // or "Pod " would read as Pod
		}
		names = append(names, strings.TrimSpace(o.Kind+" "+o.Metadata.Name))
	}
	switch {
	case len(objects) == 0:
		return "nothing"
	case len(objects) > most:
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

// decodePods keeps to the server's limits.
func decodePods[T any](raw []byte, into *T, options ...json.Options) error {
	if _, err := podjson.Size(raw); err != nil {
		return err
	}
	return podjson.WithoutValues(json.Unmarshal(raw, into, append(options, podjson.Options())...))
}

func addName(path string, err *error) {
	if path == "-" {
		path = "standard input"
	}
	if *err != nil {
		*err = fmt.Errorf("%s: %w", path, *err)
	}
}
