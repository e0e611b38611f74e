package policy

import "github.com/stillpod/stillpod/validation"

// sourceAnnotationsGuard: the kubelet records where a pod came from. It keeps its own copies, but
// other tools read these to tell static pods from the rest.
func sourceAnnotationsGuard() guard {
	const (
		hash, seen, source = "kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"
		remedy             = "leave this annotation to the kubelet"
	)
	keys := []string{hash, seen, source}
	// Annotations change all day, so these are compared one by one.
	var entries []string
	for _, key := range keys {
		entries = append(entries, "POD.metadata.?annotations[?'"+key+"']")
	}
	return guard{
		name:  "source-annotations",
		on:    []validation.Subresource{validation.Main, validation.Status},
		reads: []string{"metadata.annotations"},
		keys:  keys,
		find: func(e edit, report func(change)) {
			for _, key := range keys {
				if entryChanged(e.old.Annotations, e.new.Annotations, key) {
					report(e.annotationChange(key, ", which misleads tools about where the pod came from", remedy))
				}
			}
		},
		cel: guardCEL{sign: differs(entries...), keys: changedAmong("annotations", keys), subject: "'annotation ' + key", remedy: remedy},
		examples: []example{
			{name: "added, empty", change: setAnnotation(seen, ""), fires: []string{seen}},
			{name: "changed through status", on: validation.Status, given: setAnnotation(source, "api"), change: setAnnotation(source, "file"), fires: []string{source}},
			{name: "removed", given: setAnnotation(hash, "abc"), change: removeAnnotations, fires: []string{hash}},
			{name: "another annotation", given: setAnnotation(hash, "abc"), change: setAnnotation("note", "b")},
		},
	}
}
