package replay

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/stillpod/stillpod/validation/internal/text"
	"github.com/stillpod/stillpod/validation/policy"
)

// SuggestedFile returns a policy file that loads: base, with each preset that names a denied
// account and, for the other denials, as many narrow exemptions as a file holds.
// Comments at its top say what it does not clear or speak for.
func (r *Report) SuggestedFile(base *policy.Policy) ([]byte, error) {
	groups, unnamed := r.denials()
	presets := map[string]bool{}
	groups = slices.DeleteFunc(groups, func(group Group) bool {
		if group.Preset != "" {
			presets[group.Preset] = true
		}
		return group.Preset != ""
	})
	fileWith := func(n int) ([]byte, error) {
		file, err := base.Source(slices.Sorted(maps.Keys(presets)), exemptionsFor(groups[:n]))
		if file = append(r.comments(groups, unnamed, len(groups)-n), file...); err == nil {
			_, err = policy.Parse(file)
		}
		return file, err
	}
	fails := func(n int) bool { _, err := fileWith(n); return err != nil }

	// Doubling first keeps the work in step with the file, however many groups there are.
	for fitting, n := 0, min(1024, len(groups)); ; fitting, n = n, min(2*n, len(groups)) {
		if file, err := fileWith(n); err != nil {
			return fileWith(fitting + sort.Search(n-fitting, func(more int) bool { return fails(fitting + more + 1) }))
		} else if n == len(groups) {
			return file, nil
		}
	}
}

func (r *Report) comments(groups []Group, unnamed, overflow int) []byte {
	ownToken, folded := map[string][]string{}, 0
	for _, group := range groups {
		if group.OwnTokenPreset != "" {
			ownToken[group.OwnTokenPreset] = append(ownToken[group.OwnTokenPreset], group.subjects.ServiceAccounts...)
		}
	}
	for _, group := range r.Folded {
		if group.Action == policy.Deny {
			folded += group.Count
		}
	}
	var comments []byte
	if shortfall := r.Coverage.Shortfall(); shortfall != "" {
		comments = fmt.Appendf(comments, "# In the logs, %s.\n", shortfall)
	}
	if unnamed > 0 {
		comments = fmt.Appendf(comments, "# Left out, since a name is empty or too long: %d of the report's denied groups.\n", unnamed)
	}
	if overflow > 0 {
		comments = fmt.Appendf(comments, "# Left out, since a policy file holds no more: the %d least frequent of the report's denied groups.\n", overflow)
	}
	if folded > 0 {
		comments = fmt.Appendf(comments, "# Left out, since the report had no room for their keys: %d denied findings.\n", folded)
	}
	if r.BlockedDenied > 0 {
		comments = fmt.Appendf(comments, "# This file also lets through what stillpod refused, in %d requests. Check that none was refused rightly.\n", r.BlockedDenied)
	}
	for _, note := range r.Notes {
		comments = fmt.Appendf(comments, "# %s\n", text.Plain(note))
	}
	for _, name := range slices.Sorted(maps.Keys(ownToken)) {
		accounts := slices.Compact(slices.Sorted(slices.Values(ownToken[name])))
		comments = fmt.Appendf(comments, "# The preset %s fits writes by %s. If that is what they run, use it for those serviceAccounts in place of their exemptions.\n", name, text.List(accounts))
	}
	return comments
}
