package guards

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/limit"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const nodeStatusRemedy = "leave this field to the kubelet, and patch only the part of the status that is yours"

// A forged pod IP sends a Service's traffic elsewhere, and forged resources mislead the scheduler.
// The pod's own node never gets here.
func nodeStatus() guard.Guard {
	keys := []string{"podIP", "podIPs", "hostIP", "hostIPs", "allocatedResources", "resources"}
	reads := []string{"status.initContainerStatuses", "status.containerStatuses"}
	for _, key := range keys {
		reads = append(reads, "status."+key)
	}
	return guard.Guard{
		Name:    "node-status",
		On:      []validation.Subresource{validation.Status},
		Reads:   reads,
		AllKeys: keys,
		Remedy:  nodeStatusRemedy,
		Find:    findNodeStatus,
	}
}

// statusLists is one list of container statuses, before and after.
type statusLists struct {
	field    string
	old, new []corev1.ContainerStatus
}

func findNodeStatus(e guard.Edit) (changes []guard.Change) {
	old, new := &e.Old.Status, &e.New.Status
	lists := slices.DeleteFunc([]statusLists{
		{"status.initContainerStatuses", old.InitContainerStatuses, new.InitContainerStatuses},
		{"status.containerStatuses", old.ContainerStatuses, new.ContainerStatuses},
	}, func(l statusLists) bool { return diff.Equal(&l.old, &l.new) })
	if len(lists) > 0 && tooManyStatuses(e, lists) {
		return tooLong(lists[len(lists)-1].field)
	}

	fireUnless := func(same bool, parent, name, detail string) {
		if !same {
			changes = append(changes, guard.Change{
				Field: parent + "." + name, Key: name, Reason: "changed" + detail + " by someone other than the pod's node", Remedy: nodeStatusRemedy,
			})
		}
	}
	fromTo := func(old, new string) string { return " from " + text.Quote(old) + " to " + text.Quote(new) }
	fireUnless(old.PodIP == new.PodIP, "status", "podIP", fromTo(old.PodIP, new.PodIP))
	fireUnless(diff.Equal(&old.PodIPs, &new.PodIPs), "status", "podIPs", "")
	fireUnless(old.HostIP == new.HostIP, "status", "hostIP", fromTo(old.HostIP, new.HostIP))
	fireUnless(diff.Equal(&old.HostIPs, &new.HostIPs), "status", "hostIPs", "")
	fireUnless(sameAmounts(old.AllocatedResources, new.AllocatedResources), "status", "allocatedResources", "")
	fireUnless(sameResources(old.Resources, new.Resources), "status", "resources", "")
	for _, l := range lists {
		for _, key := range []string{"allocatedResources", "resources"} {
			eachChangedAmount(key, l.old, l.new, func(at int, name string) {
				fireUnless(false, l.field+"["+strconv.Itoa(at)+"]", key, " for container "+text.Quote(name))
			})
		}
	}
	return changes
}

// tooManyStatuses adds up the steps that node-status.cel would take. Labels and annotations count
// only if they changed, and the server decodes whatever has.
func tooManyStatuses(e guard.Edit, lists []statusLists) bool {
	changedEntries := func(old, new map[string]string) int {
		if maps.Equal(old, new) {
			return 0
		}
		return len(old) + len(new)
	}
	load, filled, moved := 4*(changedEntries(e.Old.Labels, e.New.Labels)+changedEntries(e.Old.Annotations, e.New.Annotations)), 0, 0
	for _, l := range lists {
		count, inPlace := 0, true
		for i := range max(len(l.old), len(l.new)) {
			before, after := filledAt(l.old, i), filledAt(l.new, i)
			for _, status := range []*corev1.ContainerStatus{before, after} {
				if status != nil {
					count++
				}
			}
			inPlace = inPlace && (before == after || before != nil && after != nil && before.Name == after.Name &&
				diff.Equal(&before.AllocatedResources, &after.AllocatedResources) && diff.Equal(before.Resources, after.Resources))
		}
		if load, filled = load+len(l.old)+len(l.new), filled+count; !inPlace {
			moved += count
		}
	}
	return load > limit.Statuses || 6*load+40*filled+8*moved*moved > limit.StatusSteps
}

// filledAt returns nil for a status with no name and no amounts, which says nothing of any container.
func filledAt(list []corev1.ContainerStatus, i int) *corev1.ContainerStatus {
	if i >= len(list) || list[i].Name == "" && list[i].Resources == nil && len(list[i].AllocatedResources) == 0 {
		return nil
	}
	return &list[i]
}

func sameAmounts(old, new corev1.ResourceList) bool {
	if len(new) > limit.Resources {
		return diff.Identical(&old, &new)
	}
	return diff.Equal(&old, &new)
}

func sameResources(old, new *corev1.ResourceRequirements) bool {
	return diff.Equal(old, new) && (old == nil || new == nil || sameAmounts(old.Requests, new.Requests) && sameAmounts(old.Limits, new.Limits))
}

// amountOf gives allocatedResources the form of resources. It is nil if the status lacks the field.
func amountOf(key string, status *corev1.ContainerStatus) *corev1.ResourceRequirements {
	switch {
	case key == "resources":
		return status.Resources
	case len(status.AllocatedResources) > 0:
		return &corev1.ResourceRequirements{Requests: status.AllocatedResources}
	default:
		return nil
	}
}

// eachChangedAmount visits each container name that has the field in either list, and not the same
// in both. Kubernetes lets a name repeat here, and readers differ on which entry counts, so all the
// entries of a name are compared, in order.
func eachChangedAmount(key string, old, new []corev1.ContainerStatus, visit func(at int, name string)) {
	byName := func(list []corev1.ContainerStatus) map[string][]*corev1.ResourceRequirements {
		values := map[string][]*corev1.ResourceRequirements{}
		for i := range list {
			if status := filledAt(list, i); status != nil {
				values[status.Name] = append(values[status.Name], amountOf(key, status))
			}
		}
		return values
	}
	before, after, seen := byName(old), byName(new), map[string]bool{}
	for _, list := range [][]corev1.ContainerStatus{new, old} {
		for i := range list {
			if name := list[i].Name; amountOf(key, &list[i]) != nil && !seen[name] {
				if seen[name] = true; !slices.EqualFunc(before[name], after[name], sameResources) {
					visit(i, name)
				}
			}
		}
	}
}
