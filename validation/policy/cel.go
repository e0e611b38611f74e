package policy

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/stillpod/stillpod/validation"
)

// guardCEL is a guard as the API server evaluates it. It needs to be right only about updates
// that Kubernetes has accepted. In it, FROZEN_LABELS and FROZEN_ANNOTATIONS stand for a profile's
// frozen keys as regular expressions, and FREEZES_LABELS and FREEZES_ANNOTATIONS for whether it has any.
type guardCEL struct {
	// The API server stops at the first of these three that rules the guard out.
	//
	// sign is a quick test that runs on every routine update, once for all the guards that share it.
	sign string
	// changed, if set, is a closer one. Like sign it loops over nothing that a caller can pad,
	// since the caller's exemptions are not known yet.
	changed string
	// keys is the list of keys that the guard fires on.
	keys string
	// subject words one of them, named key, for native mode's message.
	subject string
	// remedy is the plain text that follows.
	remedy string
}

// The signs that several guards share. The API server raises the generation exactly when the spec
// changes, and comparing two specs would cost more than all the rest.
const (
	specChanged   = "object.metadata.?generation != oldObject.metadata.?generation"
	labelsChanged = "object.metadata.?labels != oldObject.metadata.?labels"
)

func sentTo(subresource validation.Subresource) string {
	return "request.?subResource.orValue('') == '" + string(subresource) + "'"
}

// Condition returns a CEL expression for a validating webhook's matchConditions. It is true of
// exactly the accepted updates that the named guard fires on, in a profile that freezes nothing.
func Condition(name string) string {
	nothingFrozen := strings.NewReplacer("FREEZES_LABELS", "false", "FREEZES_ANNOTATIONS", "false", "FROZEN_LABELS", "'^$'", "FROZEN_ANNOTATIONS", "'^$'")
	for _, g := range allGuards() {
		if g.name == name {
			return nothingFrozen.Replace("(" + cmp.Or(g.cel.changed, g.cel.sign) + ") &&\nsize(" + g.cel.keys + ") > 0")
		}
	}
	return ""
}

// ofBoth returns an expression in which POD stands for a pod, once for each.
func ofBoth(expression string) (old, new string) {
	return strings.ReplaceAll(expression, "POD", "oldObject"), strings.ReplaceAll(expression, "POD", "object")
}

// differs is true if any of the expressions is not the same of both pods.
func differs(expressions ...string) string {
	var tests []string
	for _, expression := range expressions {
		old, new := ofBoth(expression)
		tests = append(tests, new+" != "+old)
	}
	return strings.Join(tests, " ||\n")
}

// let names a value within body. Kubernetes' CEL has no cel.bind, so it maps a list of one.
func let(name, value, body string) string {
	return "[" + value + "].map(" + name + "," + indented(body) + ")[0]"
}

// letBoth names an expression of each pod old and new within body.
func letBoth(expression, body string) string {
	old, new := ofBoth(expression)
	return let("old", old, let("new", new, body))
}

// longLoop opens the test of a filter or map over a list that a caller can pad. It is always true.
//
// cel-go's cost tracker keeps a value from every turn of a loop and searches them all on each
// turn, so 50,000 entries hold the API server up for half a minute. It never takes the receiver of
// orValue off that stack, and on meeting it again drops all that came since: the loop is linear.
const longLoop = "always.orValue(true) && "

// withLongLoops defines what longLoop needs.
func withLongLoops(body string) string { return let("always", "optional.none()", body) }

// changedKeys is the keys of a map in the metadata that were added, changed or removed, and pass a test.
func changedKeys(field, test string) string {
	return withLongLoops(letBoth("POD.metadata.?"+field+".orValue({})",
		"(new.filter(key, "+longLoop+"old[?key] != new[?key]) + old.filter(key, "+longLoop+"!(key in new))).filter(key,"+indented(longLoop+test)+")"))
}

// changedAmong is changedKeys for a few known keys, which it finds without a loop over the map.
func changedAmong(field string, keys []string) string {
	return letBoth("POD.metadata.?"+field+".orValue({})", celList(keys)+".filter(key, old[?key] != new[?key])")
}

func indented(lines string) string { return strings.ReplaceAll("\n"+lines, "\n", "\n  ") }

// celList quotes as the chart's template does: CEL reads Go's ASCII string literals.
func celList(values []string) string {
	var quoted []string
	for _, value := range values {
		quoted = append(quoted, strconv.QuoteToASCII(value))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
