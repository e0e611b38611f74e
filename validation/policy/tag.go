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

// ParseTag returns the last tag in a message, since text from the pod can come before it. The
// server's warnings have none, and of those it returns the guard that is named. Any other message
// gives the zero Tag.
func ParseTag(message string) Tag {
	if tag := regexp.MustCompile(`(?s).*\[stillpod profile=([a-z0-9-]+) guards=([a-z,-]*)\] ?([^\n]*)`).FindStringSubmatch(message); tag != nil {
		return Tag{tag[1], strings.FieldsFunc(tag[2], func(r rune) bool { return r == ',' }), tag[3]}
	}
	if warning := regexp.MustCompile(`^stillpod: .*? \(guard ([a-z-]+)\)`).FindStringSubmatch(message); warning != nil {
		return Tag{Guards: warning[1:]}
	}
	return Tag{}
}
