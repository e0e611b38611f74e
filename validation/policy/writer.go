package policy

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
)

// A writer is who makes an update, and to which stored pod. Exemptions read nothing else, so
// nothing in the update can exempt it. This file is cel/keys and cel/exemptions.cel in Go.
type writer struct {
	user    authenticationv1.UserInfo
	account string // namespace/name, or empty for anyone else
	pod     *corev1.Pod
	// These say what the CEL can afford to try on this caller.
	triesUserPatterns, triesGroupNames, triesGroupPatterns bool
}

func (p *Policy) newWriter(user authenticationv1.UserInfo, old *corev1.Pod) writer {
	w := writer{user: user, pod: old, triesUserPatterns: utf8.RuneCountInString(user.Username) <= limit.Username}
	if w.triesUserPatterns {
		w.account, _ = caller.ServiceAccount(user)
	}
	w.triesGroupNames, w.triesGroupPatterns = p.groupWork.affords(user.Groups)
	return w
}

// has leaves granted and until to its caller.
func (w writer) has(e Exemption) bool {
	return (len(e.Namespaces) == 0 || glob.MatchAny(e.Namespaces, w.pod.Namespace)) && (len(e.Pods) == 0 || glob.MatchAny(e.Pods, w.pod.Name)) &&
		w.isAmong(e.Subjects)
}

func (w writer) isAmong(s Subjects) bool {
	bound := s.Self && caller.IsSelf(w.user, w.pod) || s.OwnNode && caller.SharesNode(w.user, w.pod)
	if (s.Self || s.OwnNode) && !bound || s.OwnNamespace && !strings.HasPrefix(w.account, w.pod.Namespace+"/") {
		return false
	}
	return !s.named() ||
		w.account != "" && glob.MatchAny(s.ServiceAccounts, w.account) ||
		anyIsIn(s.Users, []string{w.user.Username}, true, w.triesUserPatterns) ||
		anyIsIn(s.Groups, w.user.Groups, w.triesGroupNames, w.triesGroupPatterns)
}

func anyIsIn(list, values []string, tryNames, tryPatterns bool) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		if glob.IsName(entry) {
			return tryNames && slices.Contains(values, entry)
		}
		return tryPatterns && slices.ContainsFunc(values, func(value string) bool { return glob.MatchAny([]string{entry}, value) })
	})
}

// isSmall is isSmall in cel/keys/subjects.granted.cel, for one pod.
func isSmall(pod *corev1.Pod) bool {
	return len(pod.Labels)+len(pod.Annotations) <= limit.GrantedMapEntries &&
		max(len(pod.Spec.InitContainers)+len(pod.Spec.Containers), len(pod.Spec.EphemeralContainers), len(pod.Spec.Tolerations),
			len(pod.Status.InitContainerStatuses)+len(pod.Status.ContainerStatuses)) <= limit.GrantedListEntries
}

// lifting returns a function that finds the first exemption that counts and lifts one of a guard's changes,
// or -1. Who the writer is gets settled once, so that many keys and many exemptions do not multiply.
func (w writer) lifting(exemptions []Exemption, g *guard.Guard, changes []guard.Change, counts func(Exemption) bool) func(key string) int {
	var partly guard.Matcher
	whole, steps := -1, matchSteps(g)/countKeys(g, changes)-limit.StepsPerMatch
	for i, e := range exemptions {
		if !e.lifts(g.Name) || !w.has(e) || !counts(e) {
			continue
		}
		if len(e.Match) == 0 {
			whole = i
			break
		}
		partly.Add(i, e.Match)
		steps -= limit.StepsPerMatch
	}
	return func(key string) int {
		if first, found := partly.Lowest(key, steps); found && steps >= 0 && key != guard.TooLong {
			return first
		}
		return whole
	}
}

func matchSteps(g *guard.Guard) int { return cmp.Or(g.MatchSteps, limit.MatchSteps) }

// countKeys counts as the CEL does, which has each key once where a guard has only so many.
func countKeys(g *guard.Guard, changes []guard.Change) int {
	if g.AllKeys == nil {
		return len(changes)
	}
	keys := map[string]bool{}
	for _, change := range changes {
		keys[change.Key] = true
	}
	return len(keys)
}
