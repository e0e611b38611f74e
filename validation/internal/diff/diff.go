// Package diff finds where two Kubernetes API values differ.
//
// It walks by reflection, so a field added to k8s.io/api needs no edit here. Equality is
// Kubernetes' own: quantities compare by value, times by instant, and a nil list or map
// equals an empty one, but a nil pointer does not equal a pointer to a zero value.
package diff

import (
	"iter"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Changes yields each leaf at which old and new differ, in field order.
// A list that gained, lost or reordered entries counts as one leaf.
func Changes[T any](root *field.Path, old, new *T) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		w := walker{root: root, yield: yield}
		w.walk(reflect.ValueOf(old), reflect.ValueOf(new))
	}
}

// Equal reports whether Changes would yield nothing.
func Equal[T any](old, new *T) bool {
	return (&walker{}).walk(reflect.ValueOf(old), reflect.ValueOf(new))
}

// Identical is Equal, except that two spellings of one quantity differ, as they do for the kubelet.
func Identical[T any](old, new *T) bool {
	return (&walker{bySpelling: true}).walk(reflect.ValueOf(old), reflect.ValueOf(new))
}

// A walker's methods return false to end the walk. With no yield, the first difference ends it.
type walker struct {
	root       *field.Path
	yield      func(Change) bool
	bySpelling bool
	steps      []Step
}

func (w *walker) descend(parent reflect.Type, index int, key string, old, new reflect.Value) bool {
	if w.yield == nil {
		return w.walk(old, new)
	}
	w.steps = append(w.steps, Step{parent, index, key, old, new})
	more := w.walk(old, new)
	w.steps = w.steps[:len(w.steps)-1]
	return more
}

func (w *walker) walk(old, new reflect.Value) bool {
	if !old.IsValid() || !new.IsValid() {
		return w.reportLeaf(old, new)
	}
	switch old.Kind() {
	case reflect.Pointer:
		return old.Pointer() == new.Pointer() || w.walk(old.Elem(), new.Elem())
	case reflect.String:
		return old.String() == new.String() || w.reportLeaf(old, new)
	case reflect.Struct:
		return w.walkStruct(old, new)
	case reflect.Slice:
		return w.walkList(old, new)
	case reflect.Map:
		return w.walkMap(old, new)
	default:
		return old.Equal(new) || w.reportLeaf(old, new)
	}
}

func (w *walker) walkStruct(old, new reflect.Value) bool {
	switch old.Type() {
	case reflect.TypeFor[resource.Quantity]():
		a, b := as[resource.Quantity](old), as[resource.Quantity](new)
		return w.bySpelling && a.String() == b.String() || !w.bySpelling && a.Cmp(b) == 0 || w.reportLeaf(old, new)
	case reflect.TypeFor[metav1.Time]():
		return as[metav1.Time](old).Time.Equal(as[metav1.Time](new).Time) || w.reportLeaf(old, new)
	case reflect.TypeFor[intstr.IntOrString]():
		return old.Equal(new) || w.reportLeaf(old, new)
	}
	for i, parent := 0, old.Type(); i < old.NumField(); i++ {
		// Most fields of a pod are unset.
		if a, b := old.Field(i), new.Field(i); !bothUnset(a, b) && !w.descend(parent, i, "", a, b) {
			return false
		}
	}
	return true
}

func bothUnset(old, new reflect.Value) bool {
	switch old.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		return old.IsNil() && new.IsNil()
	default:
		return false
	}
}

func (w *walker) walkList(old, new reflect.Value) bool {
	if old.Len() == new.Len() && (old.Len() == 0 || old.Pointer() == new.Pointer()) {
		return true
	}
	if w.yield == nil {
		if old.Len() != new.Len() {
			return false
		}
	} else if change, reshaped := listChange(old, new); reshaped {
		change.Path = w.path()
		return w.report(change)
	}
	for i := range old.Len() {
		if !w.descend(old.Type(), i, "", old.Index(i), new.Index(i)) {
			return false
		}
	}
	return true
}

func (w *walker) walkMap(old, new reflect.Value) bool {
	if old.Pointer() == new.Pointer() {
		return true
	}
	keys := old.MapKeys()
	for _, key := range new.MapKeys() {
		if !old.MapIndex(key).IsValid() {
			keys = append(keys, key)
		}
	}
	if w.yield != nil {
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	}
	for _, key := range keys {
		if !w.descend(old.Type(), 0, key.String(), old.MapIndex(key), new.MapIndex(key)) {
			return false
		}
	}
	return true
}

func (w *walker) reportLeaf(old, new reflect.Value) bool {
	return w.yield != nil && w.report(leafChange(w.path(), old, new))
}

func (w *walker) report(change Change) bool {
	change.Steps = slices.Clone(w.steps)
	return w.yield(change)
}

func (w *walker) path() *field.Path {
	path := w.root
	for _, at := range w.steps {
		switch name := at.Name(); {
		case at.Parent.Kind() == reflect.Slice:
			path = path.Index(at.Index)
		case at.Parent.Kind() == reflect.Map:
			path = path.Key(text.Plain(name))
		case name != "":
			path = path.Child(name)
		}
	}
	return path
}

// as returns a copy, which matters for quantities: their methods cache into the receiver.
func as[T any](v reflect.Value) T {
	value, _ := reflect.TypeAssert[T](v)
	return value
}
