package check

import (
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// apply returns the patch that kubectl apply would send, and the pod that it makes before defaults and admission.
func apply(manifest *unstructured.Unstructured, live *corev1.Pod) (patch []byte, merged *corev1.Pod, err error) {
	manifest = manifest.DeepCopy()
	manifest.SetNamespace(live.Namespace)
	// A manifest that was saved from the cluster is judged by what it says, however old it is.
	manifest.SetResourceVersion("")
	manifest.SetManagedFields(nil)
	unstructured.RemoveNestedField(manifest.Object, "status")
	annotations := manifest.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	manifest.SetAnnotations(annotations)
	applied, appliedErr := manifest.MarshalJSON()
	annotations[corev1.LastAppliedConfigAnnotation] = string(applied)
	manifest.SetAnnotations(annotations)

	modified, modifiedErr := manifest.MarshalJSON()
	current, currentErr := json.Marshal(live)
	schema, schemaErr := strategicpatch.NewPatchMetaFromStruct(live)
	if err := errors.Join(appliedErr, modifiedErr, currentErr, schemaErr); err != nil {
		return nil, nil, err
	}
	patch, err = strategicpatch.CreateThreeWayMergePatch([]byte(live.Annotations[corev1.LastAppliedConfigAnnotation]), modified, current, schema, true)
	if err == nil {
		current, err = strategicpatch.StrategicMergePatchUsingLookupPatchMeta(current, patch, schema)
	}
	if merged = new(corev1.Pod); err != nil || json.Unmarshal(current, merged) != nil {
		// The library's errors quote the pod.
		return nil, nil, errors.New("kubectl apply could not merge the manifest into the live pod; " +
			"look for a list entry whose name is missing or repeated, or a damaged last-applied-configuration annotation")
	}
	return patch, merged, nil
}
