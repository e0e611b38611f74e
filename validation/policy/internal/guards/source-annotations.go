package guards

// The kubelet records where a pod came from. It keeps its own copies, but other tools read these
// annotations to tell static pods from the rest.
func sourceAnnotations() Guard {
	const remedy = "leave this annotation to the kubelet"
	keys := []string{"kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"}
	return Guard{
		Name:           "source-annotations",
		On:             onMetadata(),
		AllKeys:        keys,
		AnnotationKeys: keys,
		Remedy:         remedy,
		Find: func(e Edit) (changes []Change) {
			for _, key := range keys {
				if entryChanged(e.Old.Annotations, e.New.Annotations, key) {
					changes = append(changes, annotationChange(e, key, ", which misleads tools about where the pod came from", remedy))
				}
			}
			return changes
		},
	}
}
