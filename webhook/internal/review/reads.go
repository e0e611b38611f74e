package review

import (
	"bytes"
	"reflect"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
)

// An occasion is a set of circumstances in which the engine reads a field that did not change.
type occasion uint8

const (
	always occasion = 1 << iota
	labelsChanged
	specChanged
	statusChanged
	resizing
	debugging
)

func occasionOf(subresource validation.Subresource, pod *shape, old, new value) occasion {
	differs := func(shape *shape, old, new value, name string) bool {
		_, a := shape.member(old, name)
		_, b := shape.member(new, name)
		return !bytes.Equal(a.raw, b.raw)
	}
	now := always
	if differs(pod, old, new, "spec") {
		now |= specChanged
	}
	metadata, oldMetadata := pod.member(old, "metadata")
	if _, newMetadata := pod.member(new, "metadata"); differs(metadata, oldMetadata, newMetadata, "labels") {
		now |= labelsChanged
	}
	spec, oldSpec := pod.member(old, "spec")
	if _, newSpec := pod.member(new, "spec"); differs(spec, oldSpec, newSpec, "resources") {
		now |= resizing // An omitted pod-level request is filled in from the containers.
	}
	switch {
	case subresource == validation.Status && differs(pod, old, new, "status"):
		now |= statusChanged
	case subresource == validation.Resize:
		now |= resizing
	case subresource == validation.EphemeralContainers:
		now |= debugging
	}
	return now
}

// podShape lists what rules, guards and the forecast read of an unchanged field. A field that
// changed is always decoded, so one that is new in k8s.io/api needs no entry.
func podShape() *shape {
	const containersMatter = specChanged | statusChanged | resizing | debugging

	metadata := shapeOf(reflect.TypeFor[metav1.ObjectMeta](), fields{
		"name":              {read: always},
		"namespace":         {read: always},
		"uid":               {read: always},
		"resourceVersion":   {read: always},
		"deletionTimestamp": {read: always},
		"annotations":       {read: always},
		// A remedy names the workload.
		"ownerReferences": {read: labelsChanged | specChanged},
		"labels":          {read: specChanged},
		// The API server writes these itself, and they are more than half of a review.
		"managedFields": {skip: true},
	})
	container := shapeOf(reflect.TypeFor[corev1.Container](), fields{
		"name":               {read: always},
		"restartPolicy":      {read: always},
		"restartPolicyRules": {read: always},
		"resources":          {read: resizing},
		"resizePolicy":       {read: resizing},
	})
	volume := shapeOf(reflect.TypeFor[corev1.Volume](), fields{"name": {read: always}})
	spec := shapeOf(reflect.TypeFor[corev1.PodSpec](), fields{
		"nodeName":            {read: always},
		"containers":          {read: containersMatter, entries: container, byPosition: true},
		"initContainers":      {read: containersMatter, entries: container, byPosition: true},
		"ephemeralContainers": {read: debugging},
		"volumes":             {read: debugging, entries: volume},
		"restartPolicy":       {read: specChanged | statusChanged},
		"schedulingGates":     {read: specChanged},
		"readinessGates":      {read: statusChanged},
		"os":                  {read: resizing},
		"resources":           {read: resizing},
		"resourceClaims":      {read: resizing},
	})
	containerStatus := shapeOf(reflect.TypeFor[corev1.ContainerStatus](), fields{
		"name":      {read: always},
		"state":     {read: always},
		"started":   {read: always},
		"resources": {read: resizing},
	})
	status := shapeOf(reflect.TypeFor[corev1.PodStatus](), fields{
		"phase":                 {read: specChanged},
		"startTime":             {read: specChanged},
		"qosClass":              {read: resizing},
		"containerStatuses":     {read: specChanged | resizing, entries: containerStatus},
		"initContainerStatuses": {read: specChanged | resizing, entries: containerStatus},
		"conditions":            {read: statusChanged},
		"podIP":                 {read: statusChanged},
		"podIPs":                {read: statusChanged},
		"hostIP":                {read: statusChanged},
		"hostIPs":               {read: statusChanged},
	})
	return shapeOf(reflect.TypeFor[corev1.Pod](), fields{
		"metadata": {members: metadata},
		"spec":     {members: spec},
		"status":   {members: status},
	})
}

func envelopeShape() *shape {
	pod := podShape()
	request := shapeOf(reflect.TypeFor[Request](), fields{
		// Decode turns to these once it knows that they are pods.
		"oldObject": {members: pod, skip: true, twin: "object"},
		"object":    {members: pod, skip: true, twin: "oldObject"},
		"kind":      {members: shapeOf(reflect.TypeFor[metav1.GroupVersionKind](), nil).readWhole()},
		"resource":  {members: shapeOf(reflect.TypeFor[metav1.GroupVersionResource](), nil).readWhole()},
		"userInfo":  {members: shapeOf(reflect.TypeFor[authenticationv1.UserInfo](), nil).readWhole()},
	}).readWhole()
	return shapeOf(reflect.TypeFor[envelope](), fields{"request": {members: request}}).readWhole()
}
