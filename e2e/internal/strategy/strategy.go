// Package strategy puts a pod update through Kubernetes' own code, as kube-apiserver does
// between its two admission phases. The process's feature gates apply.
package strategy

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/apis/core"
	_ "k8s.io/kubernetes/pkg/apis/core/install" // for the defaults and conversions
	"k8s.io/kubernetes/pkg/capabilities"
	"k8s.io/kubernetes/pkg/registry/core/pod"

	"github.com/stillpod/stillpod/validation"
)

// Decode returns a pod as the API server holds it once a client has sent it: through the wire
// format, with defaults, and through the internal type.
func Decode(sent *corev1.Pod) (*corev1.Pod, error) {
	wire, err := sent.Marshal()
	if err != nil {
		return nil, err
	}
	received := &corev1.Pod{}
	if err := received.Unmarshal(wire); err != nil {
		return nil, err
	}
	legacyscheme.Scheme.Default(received)
	var internal core.Pod
	decoded := &corev1.Pod{}
	return decoded, errors.Join(legacyscheme.Scheme.Convert(received, &internal, nil), legacyscheme.Scheme.Convert(&internal, decoded, nil))
}

// Update returns the pod that a validating webhook receives, or Kubernetes' refusal.
func Update(subresource validation.Subresource, old, decoded *corev1.Pod) (*corev1.Pod, error) {
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	var oldInternal, newInternal core.Pod
	if err := errors.Join(
		legacyscheme.Scheme.Convert(old.DeepCopy(), &oldInternal, nil),
		legacyscheme.Scheme.Convert(decoded.DeepCopy(), &newInternal, nil),
	); err != nil {
		return nil, err
	}
	newInternal.ResourceVersion = old.ResourceVersion // The store has compared them by now.

	ctx := request.WithRequestInfo(request.WithNamespace(context.Background(), old.Namespace), &request.RequestInfo{
		IsResourceRequest: true, Verb: "update", APIVersion: "v1", Resource: "pods", Subresource: string(subresource),
	})
	strategies := map[validation.Subresource]rest.RESTUpdateStrategy{
		validation.Main:                pod.Strategy,
		validation.Status:              pod.StatusStrategy,
		validation.Resize:              pod.ResizeStrategy,
		validation.EphemeralContainers: pod.EphemeralContainersStrategy,
	}
	if err := rest.BeforeUpdate(strategies[subresource], ctx, &newInternal, &oldInternal); err != nil {
		return nil, err
	}
	prepared := &corev1.Pod{}
	return prepared, legacyscheme.Scheme.Convert(&newInternal, prepared, nil)
}
