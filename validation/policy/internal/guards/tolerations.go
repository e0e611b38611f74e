package guards

import (
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const (
	forever = math.MaxInt64
	// longestDefault bounds the two tolerations that the API server adds, under the caller's name,
	// to any update that lacks them. Their delay is a flag of the API server's, 300 s by default.
	longestDefault = 3600
)

// A NoExecute taint is how a node is cleared, and a pod that tolerates it stays.
//
// Of the tolerations that match a taint, the first decides for how long. So for each taint that
// the new pod names, the guard compares the first match before with the first match after.
func tolerations() guard.Guard {
	return guard.Guard{
		Name:   "tolerations",
		On:     []validation.Subresource{validation.Main},
		Remedy: "put the toleration in the pod's workload, or recreate the pod",
		Find:   findTolerations,
	}
}

func findTolerations(e guard.Edit) (changes []guard.Change) {
	if diff.Equal(&e.Old.Spec.Tolerations, &e.New.Spec.Tolerations) {
		return nil
	}
	old, new := indexTolerations(e.Old.Spec.Tolerations), indexTolerations(e.New.Spec.Tolerations)
	if old.tooLong || new.tooLong {
		return tooLong("spec.tolerations")
	}
	remedy := throughOwner(e, "the toleration")
	for _, named := range new.taints {
		at, how := new.first[named], ""
		if named.kind != inRange {
			at, how = longerStay(named, old, new)
		} else if !slices.EqualFunc(old.near(named.key), new.near(named.key), diff.Equal) {
			// Ranges overlap in too many ways, so any change among those that could match counts.
			how = "by other rules than before"
		}
		if how != "" {
			changes = append(changes, guard.Change{
				Field:  "spec.tolerations[" + strconv.Itoa(at) + "]",
				Key:    named.key,
				Reason: "tolerates " + named.String() + " " + how + ", so the pod stays on a node that is being cleared",
				Remedy: remedy(),
			})
		}
	}
	return changes
}

// longerStay says how the stay under a taint has grown, if it has, and by which new toleration.
func longerStay(t taint, old, new tolerationIndex) (at int, how string) {
	at, _ = new.firstMatch(t)
	after := new.list[at]
	stored, wasTolerated := old.firstMatch(t)
	switch {
	case !wasTolerated && isDefault(after):
		return 0, ""
	case !wasTolerated:
		return at, describeDelay(after)
	case delay(after) > max(0, delay(old.list[stored])):
		return at, describeDelay(after) + " instead of " + describeDelay(old.list[stored])
	default:
		return 0, ""
	}
}

// A taint stands for those that one toleration names. With no key, it is any that none names.
type taint struct {
	key, value string
	kind       taintKind
}

type taintKind int

const (
	ofValue    taintKind = iota // the operator Equal
	ofAnyValue                  // Exists: a value that no toleration names
	inRange                     // Lt and Gt
)

func (t taint) String() string {
	if t.key == "" {
		return "every taint"
	}
	return "the taint " + text.Quote(t.key)
}

// A tolerationIndex has those of a list that cover NoExecute, by position.
type tolerationIndex struct {
	list      []corev1.Toleration
	taints    []taint // each once
	first     map[taint]int
	noExecute []int
	// tooLong is set if the list is past a limit.
	tooLong bool
}

func indexTolerations(list []corev1.Toleration) tolerationIndex {
	index := tolerationIndex{list: list, first: map[taint]int{}}
	characters := 0
	for i, toleration := range list {
		if toleration.Effect != "" && toleration.Effect != corev1.TaintEffectNoExecute {
			continue
		}
		named := taint{key: toleration.Key, value: toleration.Value}
		switch toleration.Operator {
		case corev1.TolerationOpExists:
			named = taint{key: toleration.Key, kind: ofAnyValue}
		case corev1.TolerationOpLt, corev1.TolerationOpGt:
			named = taint{key: toleration.Key, kind: inRange}
		}
		characters += len(toleration.Key) + len(toleration.Value)
		if _, seen := index.first[named]; !seen {
			index.first[named], index.taints = i, append(index.taints, named)
		}
		index.noExecute = append(index.noExecute, i)
	}
	index.tooLong = len(list) > limit.ListEntries || characters > limit.KeyCharacters
	return index
}

func (index tolerationIndex) firstMatch(t taint) (at int, found bool) {
	for _, covering := range []taint{t, {key: t.key, kind: ofAnyValue}, {kind: ofAnyValue}} {
		if i, named := index.first[covering]; named && (!found || i < at) {
			at, found = i, true
		}
	}
	return at, found
}

// near returns, in order, the tolerations that could match a taint with this key.
func (index tolerationIndex) near(key string) (near []*corev1.Toleration) {
	for _, i := range index.noExecute {
		if toleration := &index.list[i]; toleration.Key == "" || toleration.Key == key {
			near = append(near, toleration)
		}
	}
	return near
}

func isDefault(toleration corev1.Toleration) bool {
	return (toleration.Key == corev1.TaintNodeNotReady || toleration.Key == corev1.TaintNodeUnreachable) &&
		toleration.Operator == corev1.TolerationOpExists && delay(toleration) <= longestDefault
}

func delay(toleration corev1.Toleration) int64 {
	if toleration.TolerationSeconds == nil {
		return forever
	}
	return *toleration.TolerationSeconds
}

func describeDelay(toleration corev1.Toleration) string {
	if delay(toleration) == forever {
		return "forever"
	}
	return "for " + strconv.FormatInt(delay(toleration), 10) + "s"
}
