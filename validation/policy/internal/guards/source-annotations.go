package guards

import (
	"github.com/stillpod/stillpod/validation/internal/guard"
)

// The kubelet records where a pod came from. It keeps its own copies, but other tools read these
// annotations to tell static pods from the rest.
func sourceAnnotations() guard.Guard {
	const remedy = "leave this annotation to the kubelet"
	keys := []string{"kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"}
	return guard.Guard{
		Name:           "source-annotations",
		On:             onMetadata(),
		AllKeys:        keys,
		AnnotationKeys: keys,
		Remedy:         remedy,
		Find: func(e guard.Edit) (changes []guard.Change) {
			for _, key := range keys {
				if entryChanged(e.Old.Annotations, e.New.Annotations, key) {
					changes = append(changes, annotationChange(e, key, ", which misleads tools about where the pod came from", remedy))
				}
			}
			return changes
		},
	}
}
