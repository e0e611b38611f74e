package origin

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// This file holds what the Go types do not say about how a pod's fields are recorded.
// e2e/oracle holds it to the API server's own field manager.

// isAtomic reports whether a field is recorded as a whole.
func isAtomic(name string, t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice:
		_, keyed := keyOf(name, reflect.Zero(t.Elem()))
		return !keyed
	case reflect.Map:
		return name == "nodeSelector"
	case reflect.Pointer:
		t = t.Elem()
	}
	return slices.Contains([]reflect.Type{
		reflect.TypeFor[corev1.ConfigMapKeySelector](),
		reflect.TypeFor[corev1.EvictionResponder](),
		reflect.TypeFor[corev1.FileKeySelector](),
		reflect.TypeFor[corev1.LocalObjectReference](),
		reflect.TypeFor[corev1.NodeSelector](),
		reflect.TypeFor[corev1.ObjectFieldSelector](),
		reflect.TypeFor[corev1.ResourceFieldSelector](),
		reflect.TypeFor[corev1.SecretKeySelector](),
		reflect.TypeFor[corev1.TypedLocalObjectReference](),
		reflect.TypeFor[metav1.LabelSelector](),
		reflect.TypeFor[metav1.OwnerReference](),
	}, t)
}

// keyOf returns what the record calls an entry of the named list, unless the list is atomic.
func keyOf(list string, entry reflect.Value) (key fieldpath.PathElement, keyed bool) {
	by := func(name, goName string) value.Field {
		return value.Field{Name: name, Value: value.NewValueInterface(entry.FieldByName(goName).String())}
	}
	var fields value.FieldList // in order of name
	switch list {
	case "finalizers":
		return fieldpath.ValueElement(value.NewValueInterface(entry.String())), true
	case "containers", "initContainers", "ephemeralContainers", "env", "claims", "volumes",
		"imagePullSecrets", "schedulingGates", "resourceClaims", "evictionResponders":
		fields = value.FieldList{by("name", "Name")}
	case "ownerReferences":
		fields = value.FieldList{by("uid", "UID")}
	case "volumeMounts":
		fields = value.FieldList{by("mountPath", "MountPath")}
	case "volumeDevices":
		fields = value.FieldList{by("devicePath", "DevicePath")}
	case "hostAliases":
		fields = value.FieldList{by("ip", "IP")}
	case "topologySpreadConstraints":
		fields = value.FieldList{by("topologyKey", "TopologyKey"), by("whenUnsatisfiable", "WhenUnsatisfiable")}
	case "ports":
		port, _ := reflect.TypeAssert[corev1.ContainerPort](entry)
		fields = *fieldpath.KeyByFields("containerPort", int64(port.ContainerPort), "protocol", string(cmp.Or(port.Protocol, corev1.ProtocolTCP)))
	default:
		return key, false
	}
	return fieldpath.PathElement{Key: &fields}, true
}
