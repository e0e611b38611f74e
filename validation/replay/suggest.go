package replay

import (
	"fmt"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/stillpod/stillpod/validation/internal/caller"
	"github.com/stillpod/stillpod/validation/internal/glob"
	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/policy"
)

// narrowestSubjects starts with both bound kinds. Each finding then rules out those it lacks.
func narrowestSubjects(user authenticationv1.UserInfo) policy.Subjects {
	if account, ok := caller.ServiceAccount(user); ok {
		return policy.Subjects{ServiceAccounts: []string{glob.Literal(account)}, Self: true, OwnNode: true}
	}
	return policy.Subjects{Users: []string{glob.Literal(user.Username)}}
}

// Suggest returns the narrowest exemptions that clear the denials: one for each user, namespace
// and guard, with the exact keys, and limited to a bound token where every write used one.
func (r *Report) Suggest() []policy.Exemption {
	type scope struct {
		user, namespace, guard string
		self, ownNode          bool
	}
	var exemptions []policy.Exemption
	positions := map[scope]int{}
	for _, group := range r.Groups {
		if group.Action != policy.Deny {
			continue
		}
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
		exemptions[at].Match = append(exemptions[at].Match, glob.Literal(group.Key))
	}
	for i := range exemptions {
		slices.Sort(exemptions[i].Match)
		if exemptions[i].Guards[0] == "deadline" {
			exemptions[i].Match = nil // It has nothing to match.
		}
	}
	return exemptions
}
