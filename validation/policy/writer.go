package policy

import (
	"slices"
	"strings"
	"unicode/utf8"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/policy/internal/guards"
)

// A parsedExemption has its lists ready for matching.
type parsedExemption struct {
	Exemption
	// preset is set for the exemptions that advice is drawn from.
	preset                                           string
	users, groups, accounts, namespaces, pods, match glob.List
	selector                                         labels.Selector
	// patternCharacters is the length of the regular expression for match.
	patternCharacters int
}

func parseExemption(e Exemption, preset string) parsedExemption {
	match := glob.Parse(e.Match)
	selector, _ := e.PodSelector.parse() // It was checked when it was read.
	return parsedExemption{
		Exemption: e, preset: preset, selector: selector,
		users: glob.Parse(e.Subjects.Users), groups: glob.Parse(e.Subjects.Groups), accounts: glob.Parse(e.Subjects.ServiceAccounts),
		namespaces: glob.Parse(e.Namespaces), pods: glob.Parse(e.Pods),
		match: match, patternCharacters: utf8.RuneCountInString(match.Regexp()),
	}
}

// A writer is who makes an update, and to which stored pod. Exemptions read nothing else, so
// nothing in the update can exempt it. This file is cel/keys and cel/exemptions.cel in Go.
type writer struct {
	user    authenticationv1.UserInfo
	account string // namespace/name, or empty for anyone else
	pod     *corev1.Pod
	// groups is empty if there are too many.
	groups                                []string
	triesUserPatterns, triesGroupPatterns bool
}

func newWriter(user authenticationv1.UserInfo, old *corev1.Pod) writer {
	w := writer{user: user, pod: old, triesUserPatterns: utf8.RuneCountInString(user.Username) <= limit.UserCharacters}
	if w.triesUserPatterns {
		w.account, _ = caller.ServiceAccount(user)
	}
	if len(user.Groups) <= limit.Groups {
		w.groups = user.Groups
	}
	lines := strings.Join(w.groups, "\n")
	w.triesGroupPatterns = utf8.RuneCountInString(lines) <= limit.GroupCharacters && strings.Count(lines, "\n") < len(w.groups)
	return w
}

// has leaves granted and until to its caller.
func (w writer) has(e *parsedExemption) bool {
	s := e.Subjects
	bound := s.Self && caller.IsSelf(w.user, w.pod) || s.OwnNode && caller.SharesNode(w.user, w.pod)
	return (e.namespaces.Empty() || e.namespaces.Has(w.pod.Namespace)) && (e.pods.Empty() || e.pods.Has(w.pod.Name)) && e.selector.Matches(labels.Set(w.pod.Labels)) &&
		(bound || !s.Self && !s.OwnNode) && (!s.OwnNamespace || strings.HasPrefix(w.account, w.pod.Namespace+"/")) &&
		(!s.named() || w.account != "" && e.accounts.Has(w.account) || isIn(e.users, w.user.Username, w.triesUserPatterns) ||
			slices.ContainsFunc(w.groups, func(group string) bool { return isIn(e.groups, group, w.triesGroupPatterns) }))
}

func isIn(list glob.List, s string, tryPatterns bool) bool {
	return list.HasName(s) || tryPatterns && list.Has(s)
}

// isSmall is isSmall in cel/keys/subjects.granted.cel, for one pod.
func isSmall(pod *corev1.Pod) bool {
	return len(pod.Labels)+len(pod.Annotations) <= limit.GrantedMapEntries &&
		max(len(pod.OwnerReferences), len(pod.Finalizers), len(pod.Spec.Tolerations), len(pod.Spec.InitContainers)+len(pod.Spec.Containers),
			len(pod.Status.InitContainerStatuses)+len(pod.Status.ContainerStatuses)) <= limit.GrantedListEntries
}

// keyTotals adds up the keys of all the guards that have one action.
type keyTotals struct{ keys, characters int }

// plus counts as the CEL does, which has each key once where a guard has only so many.
func (t keyTotals) plus(g *Guard, changes []guards.Change) keyTotals {
	for i, change := range changes {
		if g.AllKeys == nil || !slices.ContainsFunc(changes[:i], func(c guards.Change) bool { return c.Key == change.Key }) {
			t.keys, t.characters = t.keys+1, t.characters+utf8.RuneCountInString(change.Key)
		}
	}
	return t
}

// lifting returns a function that finds the first exemption that counts and lifts one of a guard's
// keys, or nil. Who the writer is gets settled once, so that many keys and many exemptions do not multiply.
func (w writer) lifting(exemptions []parsedExemption, guardName string, totals keyTotals, counts func(Exemption) bool) func(key string) *parsedExemption {
	var whole *parsedExemption
	var matchers []*parsedExemption
	patternCharacters := 0
	for i := 0; i < len(exemptions) && whole == nil; i++ {
		switch e := &exemptions[i]; {
		case !e.lifts(guardName) || !counts(e.Exemption) || !w.has(e):
		case e.match.Empty():
			whole = e
		default:
			matchers, patternCharacters = append(matchers, e), patternCharacters+e.patternCharacters
		}
	}
	if totals.keys > limit.ListEntries || len(matchers) > limit.Matchers {
		matchers = nil
	}
	tryPatterns := totals.characters <= limit.KeyCharacters && patternCharacters <= limit.PatternCharacters
	return func(key string) *parsedExemption {
		for _, e := range matchers {
			if key != TooLong && isIn(e.match, key, tryPatterns) {
				return e
			}
		}
		return whole
	}
}
