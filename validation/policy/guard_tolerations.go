package policy

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const (
	forever = math.MaxInt64
	// longestDefault bounds the two tolerations that the API server adds, under the caller's name,
	// to any update that lacks them. Their delay is a flag of the API server's, 300 s by default.
	longestDefault = 3600
)

// tolerationsGuard: a NoExecute taint is how a node is cleared, and a pod that tolerates it stays.
//
// Of the tolerations that match a taint, the first decides for how long. So for each taint that
// the new pod names, the guard compares the first match before with the first match after.
func tolerationsGuard() guard {
	return guard{
		name:  "tolerations",
		on:    []validation.Subresource{validation.Main},
		reads: []string{"spec.tolerations"},
		find: func(e edit, report func(change)) {
			if diff.Equal(&e.old.Spec.Tolerations, &e.new.Spec.Tolerations) {
				return
			}
			remedy := e.throughOwner("the toleration")
			old, new := indexTolerations(e.old.Spec.Tolerations), indexTolerations(e.new.Spec.Tolerations)
			sameKeyless := sameNear("", old, new, true)
			for _, named := range new.taints {
				at, how := new.first[named], ""
				if named.kind != inRange {
					at, how = longerStay(named, old, new)
				} else if !sameNear(named.key, old, new, sameKeyless) {
					// Ranges overlap in too many ways, so any change among those that could match counts.
					how = "by other rules than before"
				}
				if how != "" {
					report(change{
						field:  "spec.tolerations[" + strconv.Itoa(at) + "]",
						key:    named.key,
						reason: "tolerates " + named.String() + " " + how + ", so the pod stays on a node that is being cleared",
						remedy: remedy(),
					})
				}
			}
		},
		cel: guardCEL{
			sign:    specChanged,
			changed: differs("POD.spec.?tolerations"),
			keys:    withLongLoops(tolerationsKeys()),
			subject: "'a longer stay under ' + (key == '' ? 'every taint' : 'the taint ' + key)",
			remedy:  "put the toleration in the pod's workload, or recreate the pod",
		},
		examples: tolerationsExamples(),
	}
}

// longerStay says how the stay under a taint has grown, if it has, and by which new toleration.
func longerStay(t taint, old, new tolerations) (at int, how string) {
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

// tolerationsKeys is the same in CEL, where a toleration stands for the taint that it names.
func tolerationsKeys() string {
	const (
		noExecute  = "[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, " + longLoop + "t.?effect.orValue('NoExecute') == 'NoExecute'))"
		couldMatch = "pods.map(list, list.filter(t, " + longLoop + "(!has(t.key) || t.?key == taint.?key)))"
		isRange    = "taint.?operator.orValue('') in ['Lt', 'Gt']"
		matches    = "near.map(list, list.filter(t, " + longLoop + "(t.?operator.orValue('') == 'Exists' ||\n" +
			"  t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))"
	)
	delayOf := func(toleration string) string {
		return fmt.Sprintf("%s.?tolerationSeconds.orValue(%d)", toleration, forever)
	}
	isDefault := fmt.Sprintf("after.?key.orValue('') in %s &&\n  after.?operator.orValue('') == 'Exists' && %s <= %d",
		celList([]string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable}), delayOf("after"), longestDefault)
	longer := let("matches", matches, let("after", "matches[1][0]",
		"size(matches[0]) == 0 ? !("+isDefault+") :\n"+delayOf("after")+" > 0 &&\n"+delayOf("after")+" > "+delayOf("matches[0][0]")))
	return let("pods", noExecute, "pods[1].filter(taint, "+
		let("near", couldMatch, isRange+" ? near[0] != near[1] :\n"+longer)+").map(taint, taint.?key.orValue(''))")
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

// tolerations indexes those of a list that cover NoExecute, by position.
type tolerations struct {
	list   []corev1.Toleration
	taints []taint // each once
	first  map[taint]int
	byKey  map[string][]int
}

func indexTolerations(list []corev1.Toleration) tolerations {
	index := tolerations{list: list, first: map[taint]int{}, byKey: map[string][]int{}}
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
		if _, seen := index.first[named]; !seen {
			index.first[named], index.taints = i, append(index.taints, named)
		}
		index.byKey[named.key] = append(index.byKey[named.key], i)
	}
	return index
}

func (index tolerations) firstMatch(t taint) (at int, found bool) {
	for _, covering := range []taint{t, {key: t.key, kind: ofAnyValue}, {kind: ofAnyValue}} {
		if i, named := index.first[covering]; named && (!found || i < at) {
			at, found = i, true
		}
	}
	return at, found
}

// sameNear reports whether two lists have, in the same order, the same tolerations of one key and
// the same that have none. It takes time only for the first.
func sameNear(key string, old, new tolerations, sameKeyless bool) bool {
	return sameKeyless && slices.EqualFunc(old.byKey[key], new.byKey[key], func(i, j int) bool {
		aheadOfOld, _ := slices.BinarySearch(old.byKey[""], i)
		aheadOfNew, _ := slices.BinarySearch(new.byKey[""], j)
		return aheadOfOld == aheadOfNew && diff.Equal(&old.list[i], &new.list[j])
	})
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

func tolerationsExamples() []example {
	const notReady, unreachable = corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable
	with := func(operator corev1.TolerationOperator, key, value string, seconds int64) corev1.Toleration {
		return corev1.Toleration{Key: key, Operator: operator, Value: value, Effect: corev1.TaintEffectNoExecute, TolerationSeconds: &seconds}
	}
	exists := func(key string, seconds int64) corev1.Toleration {
		return with(corev1.TolerationOpExists, key, "", seconds)
	}
	equal := func(key, value string, seconds int64) corev1.Toleration {
		return with(corev1.TolerationOpEqual, key, value, seconds)
	}
	set := func(list ...corev1.Toleration) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { pod.Spec.Tolerations = list }
	}
	everything, repair := corev1.Toleration{Operator: corev1.TolerationOpExists}, []string{"repair"}
	aboveFive := with(corev1.TolerationOpGt, "repair", "5", 99)
	return []example{
		{name: "every taint", change: set(everything), fires: []string{""}},
		{name: "a new taint", change: set(exists("repair", 0)), fires: repair},
		{name: "NoSchedule", change: set(corev1.Toleration{Key: "gpu", Effect: corev1.TaintEffectNoSchedule})},
		{name: "longer", given: set(exists("repair", 10)), change: set(exists("repair", 11)), fires: repair},
		{name: "shorter", given: set(exists("repair", 10), exists("drain", 10)), change: set(exists("repair", 9), exists("drain", 10))},
		{name: "still at once", given: set(exists("repair", -5)), change: set(exists("repair", 0))},
		{name: "another value", given: set(equal("repair", "disk", 10)), change: set(equal("repair", "disk", 10), equal("repair", "fan", 10)), fires: repair},
		{name: "any value", given: set(equal("repair", "", 10)), change: set(equal("repair", "", 10), exists("repair", 10)), fires: repair},
		{name: "a longer one behind the one that counts", given: set(exists("repair", 10)), change: set(exists("repair", 10), equal("repair", "disk", 99))},
		{name: "a longer one ahead of it", given: set(exists("repair", 10)), change: set(with("", "repair", "", 99), exists("repair", 10)), fires: repair},
		{name: "two change places", given: set(exists("repair", 10), everything), change: set(everything, exists("repair", 10)), fires: repair},
		{name: "what was tolerated already", given: set(everything), change: set(exists("repair", 99), everything)},
		{name: "the defaults", change: set(exists(notReady, 300), exists(unreachable, longestDefault))},
		{name: "a default for over an hour", change: set(exists(unreachable, longestDefault+1)), fires: []string{unreachable}},
		{name: "a default spelt with Equal", change: set(equal(notReady, "", 300)), fires: []string{notReady}},
		{name: "a default ahead of a shorter one", given: set(equal(notReady, "", 10)), change: set(exists(notReady, 300), equal(notReady, "", 10)), fires: []string{notReady}},
		{name: "a range ahead of a value in it", given: set(equal("repair", "7", 10), aboveFive), change: set(aboveFive, equal("repair", "7", 10)), fires: repair},
		{name: "a range left alone", given: set(aboveFive, exists("drain", 10)), change: set(aboveFive, exists("drain", 9))},
	}
}
