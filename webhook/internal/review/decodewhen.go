package review

import (
	"bytes"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

// A decodeWhen is a set of circumstances in which the engine reads a field that did not change.
type decodeWhen uint64

const (
	always decodeWhen = 1 << iota
	labelsChanged
	appArmorChanged
	specChanged
	statusChanged
	// resizing and debugging hold at their endpoints, and where a remedy tries the change there.
	resizing
	debugging
	firstGuard
)

// whenGuardReads is that one of a guard's fields has changed. Guards that share one only decode more.
func whenGuardReads(guard int) decodeWhen {
	const room = 48
	return firstGuard << (guard % room)
}

// addRead has a change at path bring a circumstance about, and has path decoded in it.
// It panics if there is no such path, or if it is never decoded.
func (s *shape) addRead(path []string, when decodeWhen) {
	f := s.field(path[0])
	if f.skip {
		panic(f.name + " is never decoded")
	}
	f.read |= when
	inner := f.members
	if inner == nil {
		inner = f.entries
	}
	// Where two values are not compared member by member, any difference may be at path.
	if len(path) == 1 || f.members == nil && !f.byPosition {
		f.wakes |= when
	}
	switch {
	case inner == nil:
		mustHave(f.goType, path[1:])
	case len(path) > 1:
		inner.addRead(path[1:], when)
	default:
		for _, member := range inner.fields {
			if !member.skip {
				inner.addRead([]string{member.name}, when)
			}
		}
	}
}

func mustHave(t reflect.Type, path []string) {
	for _, name := range path {
		for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct {
			panic(t.String() + " has no field " + name)
		}
		t = shapeOf(t, nil).field(name).goType
	}
}

func whenSentTo(subresource validation.Subresource) decodeWhen {
	switch subresource {
	case validation.Resize:
		return always | resizing
	case validation.EphemeralContainers:
		return always | debugging
	default:
		return always
	}
}

// wokenBy returns what the differences between two split objects bring about. Those within a
// list's entries come to light only as it is decoded.
func (s *shape) wokenBy(old, new value) decodeWhen {
	var woken decodeWhen
	for i := range s.fields {
		f := &s.fields[i]
		if f.wakes == 0 && f.members == nil || bytes.Equal(old.at(i).raw, new.at(i).raw) {
			continue
		}
		woken |= f.wakes
		if f.members != nil {
			woken |= f.members.wokenBy(old.at(i), new.at(i))
		}
	}
	return woken
}

// wokenByAnnotations spares an ordinary change of annotations from decoding the pod's owners.
func wokenByAnnotations(old, new *corev1.Pod) decodeWhen {
	for _, pod := range []*corev1.Pod{old, new} {
		for key := range pod.Annotations {
			if !strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix) {
				continue
			}
			before, stored := old.Annotations[key]
			if after, kept := new.Annotations[key]; stored != kept || before != after {
				return appArmorChanged
			}
		}
	}
	return 0
}
