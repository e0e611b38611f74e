package review

import (
	"reflect"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// podShape lists what rules and the forecast read of an unchanged field, and adds what the guards
// say they read. A field that changed is always decoded, so one that is new in k8s.io/api needs no entry.
func podShape(guards [][]string) *shape {
	const (
		containersMatter = specChanged | statusChanged | resizing | debugging
		// A remedy names the pod's workload.
		workloadMatters = labelsChanged | specChanged | resizing | appArmorChanged
	)

	metadata := shapeOf(reflect.TypeFor[metav1.ObjectMeta](), fields{
		"name":              {read: always},
		"namespace":         {read: always},
		"uid":               {read: always},
		"resourceVersion":   {read: always},
		"deletionTimestamp": {read: always},
		"annotations":       {read: always},
		"labels":            {read: workloadMatters, wakes: labelsChanged},
		"ownerReferences":   {read: workloadMatters},
		// The API server writes these itself, and they are more than half of a review.
		"managedFields": {skip: true},
	})
	container := shapeOf(reflect.TypeFor[corev1.Container](), fields{
		"name":               {read: always},
		"image":              {read: always},
		"restartPolicy":      {read: always},
		"restartPolicyRules": {read: always},
		"resources":          {read: resizing, wakes: resizing},
		"resizePolicy":       {read: resizing},
	})
	volume := shapeOf(reflect.TypeFor[corev1.Volume](), fields{"name": {read: always}})
	spec := shapeOf(reflect.TypeFor[corev1.PodSpec](), fields{
		"nodeName":            {read: always},
		"containers":          {read: containersMatter, entries: container, byPosition: true},
		"initContainers":      {read: containersMatter, entries: container, byPosition: true},
		"ephemeralContainers": {read: debugging, wakes: debugging},
		"volumes":             {read: debugging, entries: volume},
		"restartPolicy":       {read: specChanged | statusChanged},
		"schedulingGates":     {read: specChanged},
		"readinessGates":      {read: statusChanged},
		"os":                  {read: resizing},
		"resources":           {read: resizing, wakes: resizing},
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
	pod := shapeOf(reflect.TypeFor[corev1.Pod](), fields{
		"metadata": {members: metadata},
		"spec":     {members: spec, wakes: specChanged},
		"status":   {members: status, wakes: statusChanged},
	})
	for i, paths := range guards {
		for _, path := range paths {
			pod.addRead(strings.Split(path, "."), whenGuardReads(i))
		}
	}
	// Labels and owners together name the workload, so a guard that reads the one may want the other.
	metadata.field("ownerReferences").read |= metadata.field("labels").read
	return pod
}

func envelopeShape(guards [][]string) *shape {
	pod := podShape(guards)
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
