package replay

import (
	"fmt"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/policy"
)

// maxNames keeps one group's names from filling a policy file.
const maxNames = 16 << 10

// narrowestSubjects starts with both bound kinds. Each finding then rules out those it lacks.
func narrowestSubjects(user authenticationv1.UserInfo) policy.Subjects {
	account, isAccount := caller.ServiceAccount(user)
	if namespace, name, _ := strings.Cut(account, "/"); isAccount && namespace != "" && name != "" && !strings.Contains(name, "/") {
		return policy.Subjects{ServiceAccounts: []string{glob.Literal(account)}, Self: true, OwnNode: true}
	}
	return policy.Subjects{Users: []string{glob.Literal(user.Username)}}
}

// denials returns the denied groups that an exemption can name, the most frequent first, and
// the number of the others.
func (r *Report) denials() (nameable []Group, others int) {
	for _, group := range slices.Concat(r.Groups, r.BlockedGroups) {
		switch {
		case group.Action != policy.Deny:
		case group.User == "" || group.Namespace == "" || len(group.User)+len(group.Namespace)+len(group.Key) > maxNames:
			others++
		default:
			nameable = append(nameable, group)
		}
	}
	slices.SortStableFunc(nameable, compareGroups)
	return nameable, others
}

// exemptionsFor returns the narrowest exemptions that clear the denials: one for each user,
// namespace and guard, with the exact keys, and limited to a bound token where every write used one.
func exemptionsFor(groups []Group) []policy.Exemption {
	const wasRefused = ", and was refused"
	type scope struct {
		user, namespace, guard string
		self, ownNode          bool
	}
	var exemptions []policy.Exemption
	positions := map[scope]int{}
	for _, group := range groups {
		subjects := group.subjects
		subjects.OwnNode = subjects.OwnNode && !subjects.Self
		key := scope{group.User, group.Namespace, group.Guard, subjects.Self, subjects.OwnNode}
		at, seen := positions[key]
		if !seen {
			at = len(exemptions)
			positions[key] = at
			exemptions = append(exemptions, policy.Exemption{
				Reason:     fmt.Sprintf("to review: %s met guard %s in %s", text.Plain(group.User), group.Guard, text.Plain(group.Namespace)),
				Subjects:   subjects,
				Namespaces: []string{glob.Literal(group.Namespace)},
				Guards:     []string{group.Guard},
			})
		}
		if group.Blocked && !strings.HasSuffix(exemptions[at].Reason, wasRefused) {
			exemptions[at].Reason += wasRefused
		}
		exemptions[at].Match = append(exemptions[at].Match, glob.Literal(group.Key))
	}
	for i := range exemptions {
		exemptions[i].Match = slices.Compact(slices.Sorted(slices.Values(exemptions[i].Match)))
		// The guard deadline has nothing to match, and no match lifts a list that is too long.
		if exemptions[i].Guards[0] == "deadline" || slices.Contains(exemptions[i].Match, policy.TooLong) {
			exemptions[i].Match = nil
		}
	}
	return exemptions
}
