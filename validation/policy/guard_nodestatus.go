package policy

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// nodeStatusGuard reads the IPs in status, and allocatedResources and resources for the pod
// and each container. The pod's own node never gets here.
//
// A forged pod IP sends a Service's traffic elsewhere, and forged resources mislead the scheduler.
func nodeStatusGuard() guard {
	return guard{
		name: "node-status",
		on:   []validation.Subresource{validation.Status},
		condition: "request.?subResource.orValue('') == 'status' && (\n" +
			"  ['podIP', 'podIPs', 'hostIP', 'hostIPs', 'allocatedResources', 'resources'].exists(name, " + differs("POD.status[?name]") + ") ||\n" +
			"  ['containerStatuses', 'initContainerStatuses'].exists(list, ['name', 'allocatedResources', 'resources'].exists(name,\n" +
			"    " + differs("POD.status[?list].orValue([]).map(s, s[?name])") + ")))",
		find: func(oldPod, newPod *corev1.Pod, report func(change)) {
			fireUnless := func(same bool, parent, name, detail string) {
				if !same {
					report(change{
						field:  parent + "." + name,
						match:  name,
						reason: "changed" + detail + " by someone other than the pod's node",
						remedy: "leave this field to the kubelet, and patch only the part of the status that is yours",
					})
				}
			}
			fromTo := func(old, new string) string { return " from " + text.Quote(old) + " to " + text.Quote(new) }

			old, new := &oldPod.Status, &newPod.Status
			fireUnless(old.PodIP == new.PodIP, "status", "podIP", fromTo(old.PodIP, new.PodIP))
			fireUnless(diff.Equal(&old.PodIPs, &new.PodIPs), "status", "podIPs", "")
			fireUnless(old.HostIP == new.HostIP, "status", "hostIP", fromTo(old.HostIP, new.HostIP))
			fireUnless(diff.Equal(&old.HostIPs, &new.HostIPs), "status", "hostIPs", "")
			fireUnless(diff.Equal(&old.AllocatedResources, &new.AllocatedResources), "status", "allocatedResources", "")
			fireUnless(diff.Equal(old.Resources, new.Resources), "status", "resources", "")

			compare := func(path, name string, before, after *corev1.ContainerStatus) {
				detail := " for container " + text.Quote(name)
				fireUnless(diff.Equal(&before.AllocatedResources, &after.AllocatedResources), path, "allocatedResources", detail)
				fireUnless(diff.Equal(before.Resources, after.Resources), path, "resources", detail)
			}
			eachStatus("status.initContainerStatuses", old.InitContainerStatuses, new.InitContainerStatuses, compare)
			eachStatus("status.containerStatuses", old.ContainerStatuses, new.ContainerStatuses, compare)
		},
	}
}

// eachStatus pairs the statuses of two differing lists by name. An empty one stands in for one
// that is missing.
func eachStatus(list string, old, new []corev1.ContainerStatus, visit func(path, name string, before, after *corev1.ContainerStatus)) {
	if diff.Equal(&old, &new) {
		return
	}
	at := func(i int) string { return list + "[" + strconv.Itoa(i) + "]" }
	missing := &corev1.ContainerStatus{}
	stored, kept := map[string]*corev1.ContainerStatus{}, map[string]bool{}
	for i := range old {
		stored[old[i].Name] = &old[i]
	}
	for i := range new {
		kept[new[i].Name] = true
		before := stored[new[i].Name]
		if i < len(old) && old[i].Name == new[i].Name {
			before = &old[i] // Kubernetes lets a name repeat here.
		} else if before == nil {
			before = missing
		}
		visit(at(i), new[i].Name, before, &new[i])
	}
	for i := range old {
		if !kept[old[i].Name] {
			visit(at(i), old[i].Name, &old[i], missing)
		}
	}
}
