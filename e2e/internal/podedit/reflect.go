package podedit

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A locator finds one place in a pod, and makes whatever is missing on the way to it.
type locator func(*corev1.Pod) reflect.Value

type editor struct{ edits []Edit }

// everyField walks the Pod type, not only the pod, so fields that it leaves unset are edited too.
func everyField(pod *corev1.Pod) []Edit {
	var e editor
	e.visit("", reflect.ValueOf(pod).Elem(), func(pod *corev1.Pod) reflect.Value { return reflect.ValueOf(pod).Elem() })
	return e.edits
}

func (e *editor) add(path, what string, at locator, change func(reflect.Value)) {
	e.edits = append(e.edits, Edit{path + " " + what, func(pod *corev1.Pod) { change(at(pod)) }})
}

func (e *editor) visit(path string, v reflect.Value, at locator) {
	if values := candidates(path, v); values != nil {
		for _, value := range values {
			e.add(path, "= "+describe(value), at, func(v reflect.Value) { v.Set(value) })
		}
		return
	}
	if !v.IsZero() && path != "" {
		e.add(path, "cleared", at, reflect.Value.SetZero)
	}
	switch v.Kind() {
	case reflect.Struct:
		e.visitStruct(path, v, at)
	case reflect.Pointer:
		target := func(pod *corev1.Pod) reflect.Value {
			pointer := at(pod)
			if pointer.IsNil() {
				pointer.Set(reflect.New(pointer.Type().Elem()))
			}
			return pointer.Elem()
		}
		if v.IsNil() {
			if v.Type() != reflect.TypeFor[*metav1.Time]() { // JSON writes a zero time as null.
				e.add(path, "set to its zero", target, reflect.Value.SetZero)
			}
			v = reflect.New(v.Type().Elem())
		}
		e.visit(path, v.Elem(), target)
	case reflect.Slice:
		e.visitList(path, v, at)
	case reflect.Map:
		e.visitMap(path, v, at)
	}
}

func (e *editor) visitStruct(path string, v reflect.Value, at locator) {
	for i := range v.NumField() {
		name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ",")
		child := strings.Trim(path+"."+name, ".")
		// The API server has dealt with these before a strategy runs.
		if child == "" || name == "managedFields" || child == "metadata.resourceVersion" {
			continue
		}
		e.visit(child, v.Field(i), func(pod *corev1.Pod) reflect.Value { return at(pod).Field(i) })
	}
}

func (e *editor) visitList(path string, v reflect.Value, at locator) {
	ifAny := func(change func(reflect.Value)) func(reflect.Value) {
		return func(list reflect.Value) {
			if list.Len() > 0 { // An earlier edit can have emptied it.
				change(list)
			}
		}
	}
	e.add(path, "gains an empty entry", at, grow)
	if v.Len() == 0 {
		v = reflect.MakeSlice(v.Type(), 1, 1)
	} else {
		e.add(path, "loses its first entry", at, ifAny(func(list reflect.Value) { list.Set(list.Slice(1, list.Len())) }))
		e.add(path, "repeats its first entry", at, ifAny(func(list reflect.Value) { list.Set(reflect.Append(list, list.Index(0))) }))
		e.add(path, "swaps its ends", at, ifAny(func(list reflect.Value) { reflect.Swapper(list.Interface())(0, list.Len()-1) }))
	}
	for i := range v.Len() {
		e.visit(fmt.Sprintf("%s[%d]", path, i), v.Index(i), func(pod *corev1.Pod) reflect.Value {
			list := at(pod)
			for list.Len() <= i {
				grow(list)
			}
			return list.Index(i)
		})
	}
}

func grow(list reflect.Value) { list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem()))) }

func (e *editor) visitMap(path string, v reflect.Value, at locator) {
	keys := []string{"example.com/new", "not a key"}
	if v.Type() == reflect.TypeFor[corev1.ResourceList]() {
		keys = []string{"cpu", "memory", "hugepages-2Mi"}
	}
	for _, key := range v.MapKeys() {
		keys = append(keys, key.String())
	}
	slices.Sort(keys)
	for _, name := range slices.Compact(keys) {
		key := reflect.ValueOf(name).Convert(v.Type().Key())
		put := func(what string, value reflect.Value) {
			e.add(path+"["+name+"]", what, at, func(m reflect.Value) {
				if m.IsNil() {
					m.Set(reflect.MakeMap(m.Type()))
				}
				m.SetMapIndex(key, value)
			})
		}
		current := v.MapIndex(key)
		if current.IsValid() {
			put("removed", reflect.Value{})
		} else {
			current = reflect.Zero(v.Type().Elem())
		}
		for _, value := range candidates(path, current) {
			put("= "+describe(value), value)
		}
	}
}

// candidates returns the values to try in place of a leaf, and nil for anything else.
func candidates(path string, v reflect.Value) []reflect.Value {
	switch current := v.Interface().(type) {
	case resource.Quantity:
		respelt := resource.NewMilliQuantity(current.MilliValue(), resource.DecimalExponent)
		return valuesOf(v, *respelt, resource.MustParse("-1"), resource.MustParse("0"), resource.MustParse("300m"), resource.MustParse("512Mi"))
	case metav1.Time:
		return valuesOf(v, metav1.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC))
	case intstr.IntOrString:
		return valuesOf(v, intstr.FromInt32(81), intstr.FromString("other"))
	}
	switch {
	case v.Kind() == reflect.Bool:
		return valuesOf(v, !v.Bool())
	case v.CanInt() && v.IsZero():
		return valuesOf(v, 1, -1)
	case v.CanInt():
		return valuesOf(v, v.Int()+1, v.Int()-1, 0, -1)
	case v.Kind() != reflect.String:
		return nil
	}
	values := []string{"other"}
	// The rest of the spec is immutable whatever the value, so one is enough.
	if !v.IsZero() || !strings.HasPrefix(path, "spec") || strings.Contains(path, "olerations") || strings.Contains(path, "nodeAffinity") {
		values = append(values, "", " not valid!")
		values = append(values, wellFormed(path, v.Type())...)
	}
	return valuesOf(v, slices.DeleteFunc(values, func(s string) bool { return s == v.String() })...)
}

func wellFormed(path string, t reflect.Type) []string {
	switch t {
	case reflect.TypeFor[corev1.TolerationOperator]():
		return []string{"Exists", "Equal", "Gt"}
	case reflect.TypeFor[corev1.TaintEffect]():
		return []string{"NoExecute", "NoSchedule"}
	case reflect.TypeFor[corev1.NodeSelectorOperator]():
		return []string{"In", "Exists", "Gt"}
	case reflect.TypeFor[corev1.PodQOSClass]():
		return []string{"Guaranteed", "BestEffort"}
	case reflect.TypeFor[corev1.ResourceResizeRestartPolicy]():
		return []string{"NotRequired"}
	}
	if strings.HasSuffix(strings.ToLower(path), "ip") {
		return []string{"10.1.2.3", "010.1.2.3", "fd00::9", "::ffff:10.1.2.3"}
	}
	return nil
}

func valuesOf[T any](like reflect.Value, values ...T) []reflect.Value {
	var converted []reflect.Value
	for _, value := range values {
		converted = append(converted, reflect.ValueOf(value).Convert(like.Type()))
	}
	return converted
}

func describe(v reflect.Value) string {
	if quantity, ok := reflect.TypeAssert[resource.Quantity](v); ok {
		return quantity.String()
	}
	return fmt.Sprintf("%q", fmt.Sprint(v))
}
