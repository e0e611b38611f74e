package policy

import (
	"slices"
	"strings"

	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// readExemptions leaves out those that match nobody.
func readExemptions(n node) (exemptions []Exemption) {
	n.items(func(n node) {
		if e, matchesAnyone := readExemption(n); matchesAnyone {
			exemptions = append(exemptions, e)
		}
	})
	return exemptions
}

func readExemption(n node) (e Exemption, matchesAnyone bool) {
	const all = "to mean all"
	var emptyLists, patterns []node
	n.fields(map[string]func(node){
		"reason":     func(n node) { e.Reason = strings.TrimSpace(n.text()) },
		"subjects":   func(n node) { e.Subjects, emptyLists = readSubjects(n) },
		"namespaces": func(n node) { e.Namespaces = n.nonEmptyList(node.name, all) },
		"guards":     func(n node) { e.Guards = n.nonEmptyList(node.guardName, all) },
		"match": func(n node) {
			e.Match = n.nonEmptyList(func(n node) string { patterns = append(patterns, n); return n.text() }, all)
		},
	})
	if e.Reason == "" {
		n.fail("needs a reason, which is recorded with each use")
	}
	if !e.Subjects.named() && !e.Subjects.Self && !e.Subjects.OwnNode {
		n.fail("needs subjects; choose from users, groups, serviceAccounts, self, ownNode")
	}

	matchesAnyone = len(emptyLists) == 0 || e.Subjects.named()
	for _, list := range emptyLists {
		if matchesAnyone {
			list.warn("is empty, so it adds nobody")
		} else {
			list.warn("is empty, so this exemption matches nobody; list someone, or leave the key out")
		}
	}
	if e.isForEveryone() {
		n.warn("switches guards off for everyone, everywhere; narrow it, or set those guards to off in a profile")
	}
	checkMatch(e, patterns)
	return e, matchesAnyone
}

func (e Exemption) isForEveryone() bool {
	s := e.Subjects
	anything := func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return pattern != "" && strings.Trim(pattern, "*") == "" })
	}
	everyone := anything(s.Users) || glob.MatchAny(s.Groups, "system:authenticated")
	return everyone && !s.Self && !s.OwnNode && !s.OwnNamespace &&
		(e.Namespaces == nil || anything(e.Namespaces)) && (e.Match == nil || anything(e.Match))
}

// checkMatch warns of a guard that no pattern can lift, or else of a pattern that can lift no guard.
func checkMatch(e Exemption, patterns []node) {
	if len(patterns) == 0 || e.Guards == nil {
		return
	}
	listed := slices.DeleteFunc(slices.Clone(patterns[0].reading.guards), func(g guard.Guard) bool { return !slices.Contains(e.Guards, g.Name) })
	for _, g := range listed {
		if !slices.ContainsFunc(e.Match, func(pattern string) bool { return couldReport(g, pattern) }) {
			patterns[0].warn("never applies to guard " + g.Name + ", " + describeKeys(g))
			return
		}
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(listed, func(g guard.Guard) bool { return couldReport(g, pattern.Value) }) {
			pattern.warn(text.Quote(pattern.Value) + " is no key of " + strings.Join(e.Guards, " or "))
		}
	}
}

func couldReport(g guard.Guard, pattern string) bool {
	if g.AllKeys == nil {
		return !slices.Contains(g.KeysOfOthers, pattern)
	}
	return slices.ContainsFunc(g.AllKeys, func(key string) bool { return glob.MatchAny([]string{pattern}, key) })
}

func describeKeys(g guard.Guard) string {
	switch {
	case g.AllKeys == nil:
		return "since another guard has that key"
	case slices.Equal(g.AllKeys, []string{""}):
		return "which has no key; leave match out"
	default:
		return "whose keys are " + strings.Join(g.AllKeys, ", ")
	}
}

func readSubjects(n node) (s Subjects, emptyLists []node) {
	list := func(into *[]string, read func(node) string) func(node) {
		return func(n node) {
			if *into = n.list(read); *into == nil {
				emptyLists = append(emptyLists, n)
			}
		}
	}
	n.fields(map[string]func(node){
		"users":           list(&s.Users, readUser),
		"groups":          list(&s.Groups, node.name),
		"serviceAccounts": list(&s.ServiceAccounts, readServiceAccount),
		"self":            func(n node) { s.Self = n.boolean() },
		"ownNode":         func(n node) { s.OwnNode = n.boolean() },
		"ownNamespace":    func(n node) { s.OwnNamespace = n.boolean() },
	})
	return s, emptyLists
}

func readUser(n node) string {
	name := n.name()
	// A user's name can have a slash, but then it is a URL or an ARN, with a colon too.
	if account := strings.TrimPrefix(name, "system:serviceaccount:"); strings.Count(account, "/") == 1 && !strings.ContainsAny(account, ":@") {
		n.warn(text.Quote(name) + " looks like a service account, and matches none as a user; list " + text.Quote(account) + " under serviceAccounts")
	}
	return name
}

func readServiceAccount(n node) string {
	account := n.text()
	if namespace, name, _ := strings.Cut(account, "/"); namespace == "" || name == "" || strings.ContainsAny(name, "/:") {
		n.fail("service account " + text.Quote(account) + " must be written namespace/name")
	} else if strings.Contains(namespace, ":") {
		n.warn("service account " + text.Quote(account) + " matches none; write only namespace/name")
	}
	return account
}
