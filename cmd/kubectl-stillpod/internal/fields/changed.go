// Package fields names the fields that an update changes. It returns paths, and never a value.
package fields

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Changed compares what a client can write to two stored pods, apart from kubectl apply's own annotation.
func Changed(old, new *corev1.Pod) ([]string, error) {
	specs := [2]map[string]any{}
	var oldErr, newErr error
	specs[0], oldErr = runtime.DefaultUnstructuredConverter.ToUnstructured(&old.Spec)
	specs[1], newErr = runtime.DefaultUnstructuredConverter.ToUnstructured(&new.Spec)
	changed := slices.Concat(changedKeys("metadata.labels", old.Labels, new.Labels), changedKeys("metadata.annotations", old.Annotations, new.Annotations))
	if !reflect.DeepEqual(old.OwnerReferences, new.OwnerReferences) {
		changed = append(changed, "metadata.ownerReferences")
	}
	if !slices.Equal(old.Finalizers, new.Finalizers) {
		changed = append(changed, "metadata.finalizers")
	}
	return append(changed, changedBelow("spec", specs[0], specs[1])...), errors.Join(oldErr, newErr)
}

func changedKeys(path string, old, new map[string]string) (changed []string) {
	for _, key := range sets.List(sets.KeySet(old).Union(sets.KeySet(new))) {
		before, stored := old[key]
		if after, kept := new[key]; (before != after || stored != kept) && key != corev1.LastAppliedConfigAnnotation {
			changed = append(changed, path+"["+key+"]")
		}
	}
	return changed
}

func changedBelow(path string, old, new any) (changed []string) {
	oldMap, wasMap := old.(map[string]any)
	newMap, isMap := new.(map[string]any)
	oldList, wasList := old.([]any)
	newList, isList := new.([]any)
	switch {
	case wasMap && isMap:
		for _, key := range sets.List(sets.KeySet(oldMap).Insert(slices.Collect(maps.Keys(newMap))...)) {
			changed = append(changed, changedBelow(path+"."+key, oldMap[key], newMap[key])...)
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			changed = append(changed, changedBelow(fmt.Sprintf("%s[%d]", path, i), oldList[i], newList[i])...)
		}
	case !reflect.DeepEqual(old, new):
		changed = []string{path}
	}
	return changed
}

// Within reports whether path is parent, or lies below it.
func Within(path, parent string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Overlap reports whether either path is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }
