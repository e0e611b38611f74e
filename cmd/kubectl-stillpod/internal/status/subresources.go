package status

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// blindSpots are the subresources that the manual names as never judged.
func blindSpots() []string {
	return []string{"attach", "binding", "eviction", "exec", "portforward", "proxy"}
}

// checkSubresources speaks up only if the cluster has a way to a pod that this build has never heard of,
// and that is no UPDATE. The guards see every UPDATE.
func (in *inspection) checkSubresources() {
	const name = "subresources"
	if core, err := in.client.Discovery().ServerResourcesForGroupVersion("v1"); err != nil {
		in.couldNotLook(name, err)
	} else if unknown := unknownSubresources(core.APIResources); unknown != nil {
		in.add(name, Warning, "the cluster has "+strings.Join(unknown, ", ")+", which no guard judges",
			"upgrade stillpod; until then, grant that subresource to nobody")
	}
}

func unknownSubresources(resources []metav1.APIResource) (unknown []string) {
	for _, resource := range resources {
		if name, ofPods := strings.CutPrefix(resource.Name, "pods/"); ofPods && slices.Contains(resource.Verbs, "create") && !slices.Contains(blindSpots(), name) {
			unknown = append(unknown, resource.Name)
		}
	}
	return unknown
}
