package guards

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/guard"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const (
	// maxStatuses is for both pods together.
	maxStatuses    = 52_000
	maxStatusSteps = 460_000
	// maxResources is the most amounts in one list that are compared by value, and not as they are spelt.
	maxResources = 8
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
		Limits:  map[string]int{"statuses": maxStatuses, "statusSteps": maxStatusSteps, "resources": maxResources},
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
	// A client that is older than a field sends the status back without it.
	fireUnless(diff.Equal(&old.HostIPs, &new.HostIPs) || len(new.HostIPs) == 0 && old.HostIP == new.HostIP, "status", "hostIPs", "")
	fireUnless(len(new.AllocatedResources) == 0 || sameAmounts(old.AllocatedResources, new.AllocatedResources), "status", "allocatedResources", "")
	fireUnless(new.Resources == nil || sameResources(old.Resources, new.Resources), "status", "resources", "")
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
	return load > maxStatuses || 6*load+40*filled+8*moved*moved > maxStatusSteps
}

// filledAt returns nil for a status with no name and no amounts, which says nothing of any container.
func filledAt(list []corev1.ContainerStatus, i int) *corev1.ContainerStatus {
	if i >= len(list) || list[i].Name == "" && list[i].Resources == nil && len(list[i].AllocatedResources) == 0 {
		return nil
	}
	return &list[i]
}

func sameAmounts(old, new corev1.ResourceList) bool {
	if len(new) > maxResources {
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
// entries of a name are compared, in order. If no entry has the field any more, as when the client is
// older than it, the entries only have to stay.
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
	dropped := !slices.ContainsFunc(new, func(status corev1.ContainerStatus) bool { return amountOf(key, &status) != nil })
	same := func(a, b *corev1.ResourceRequirements) bool { return dropped || sameResources(a, b) }
	before, after, seen := byName(old), byName(new), map[string]bool{}
	for _, list := range [][]corev1.ContainerStatus{new, old} {
		for i := range list {
			if name := list[i].Name; amountOf(key, &list[i]) != nil && !seen[name] {
				if seen[name] = true; !slices.EqualFunc(before[name], after[name], same) {
					visit(i, name)
				}
			}
		}
	}
}
