package policy

import (
	"regexp"
	"slices"
	"strings"
)

// A Tag names the profile and the guards behind one of stillpod's messages. Every refusal under a
// guard has one in both modes, as do native mode's warnings and records. Its form is stable, and
// the words before it are not.
type Tag struct {
	Profile string
	Guards  []string
	// Help is the policy's, which follows the tag and ends the message.
	Help string
}

// String returns the tag as a message has it: [stillpod profile=protect guards=image,owners].
func (t Tag) String() string {
	return strings.TrimSpace("[stillpod profile=" + t.Profile + " guards=" + strings.Join(t.Guards, ",") + "] " + t.Help)
}

// Tag returns the tag for a decision's guards that have the given action.
func (p *Profile) Tag(d Decision, action Action) Tag {
	return Tag{p.name, slices.DeleteFunc(namesOf(p.guards), func(guard string) bool { return d.Counts[Kind{guard, action}] == 0 }), p.Help()}
}

// ParseTag returns the last tag in a message, since text from the pod can come before it. Of a
// message that has none, such as a warning from the server or anything from a release without
// tags, it returns what the words name. A message that is not stillpod's gives the zero Tag.
func ParseTag(message string) (tag Tag) {
	find := func(pattern string) [][]string { return regexp.MustCompile(pattern).FindAllStringSubmatch(message, -1) }
	if tags := find(`(?s).*\[stillpod profile=([a-z0-9-]+) guards=([a-z,-]*)\] ?([^\n]*)`); tags != nil {
		return Tag{tags[0][1], strings.FieldsFunc(tags[0][2], func(r rune) bool { return r == ',' }), tags[0][3]}
	}
	if named := find(`stillpod's profile ([a-z0-9-]+)`); named != nil {
		tag.Profile = named[0][1]
	} else if !strings.HasPrefix(message, "stillpod: ") {
		return tag
	}
	for _, named := range find(` \(guard ([a-z-]+)\)| Guard ([a-z-]+): `) {
		if guard := named[1] + named[2]; !slices.Contains(tag.Guards, guard) {
			tag.Guards = append(tag.Guards, guard)
		}
	}
	return tag
}
