package policy

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/diff"
	"github.com/stillpod/stillpod/validation/internal/text"
)

// nodeStatusGuard: a forged pod IP sends a Service's traffic elsewhere, and forged resources
// mislead the scheduler. The pod's own node never gets here.
func nodeStatusGuard() guard {
	const remedy = "leave this field to the kubelet, and patch only the part of the status that is yours"
	addresses, amounts := []string{"podIP", "podIPs", "hostIP", "hostIPs"}, []string{"allocatedResources", "resources"}
	var reads, fields []string
	for _, field := range slices.Concat(addresses, amounts, []string{"initContainerStatuses", "containerStatuses"}) {
		reads, fields = append(reads, "status."+field), append(fields, "dyn(POD.status).?"+field)
	}
	return guard{
		name:  "node-status",
		on:    []validation.Subresource{validation.Status},
		reads: reads,
		keys:  slices.Concat(addresses, amounts),
		find: func(e edit, report func(change)) {
			fireUnless := func(same bool, parent, name, detail string) {
				if !same {
					report(change{field: parent + "." + name, key: name, reason: "changed" + detail + " by someone other than the pod's node", remedy: remedy})
				}
			}
			fromTo := func(old, new string) string { return " from " + text.Quote(old) + " to " + text.Quote(new) }

			old, new := &e.old.Status, &e.new.Status
			fireUnless(old.PodIP == new.PodIP, "status", "podIP", fromTo(old.PodIP, new.PodIP))
			fireUnless(diff.Equal(&old.PodIPs, &new.PodIPs), "status", "podIPs", "")
			fireUnless(old.HostIP == new.HostIP, "status", "hostIP", fromTo(old.HostIP, new.HostIP))
			fireUnless(diff.Equal(&old.HostIPs, &new.HostIPs), "status", "hostIPs", "")
			fireUnless(diff.Equal(&old.AllocatedResources, &new.AllocatedResources), "status", "allocatedResources", "")
			fireUnless(diff.Equal(old.Resources, new.Resources), "status", "resources", "")

			eachList := func(list string, old, new []corev1.ContainerStatus) {
				if diff.Equal(&old, &new) {
					return
				}
				for _, key := range amounts {
					eachChangedAmount(key, old, new, func(at int, name string) {
						fireUnless(false, list+"["+strconv.Itoa(at)+"]", key, " for container "+text.Quote(name))
					})
				}
			}
			eachList("status.initContainerStatuses", old.InitContainerStatuses, new.InitContainerStatuses)
			eachList("status.containerStatuses", old.ContainerStatuses, new.ContainerStatuses)
		},
		cel: guardCEL{
			sign:    sentTo(validation.Status),
			changed: differs(fields...),
			keys:    celList(addresses) + ".filter(key, " + differs("dyn(POD.status)[?key]") + ") +\n" + withLongLoops(changedAmounts(amounts)),
			subject: "key + ' in the status'",
			remedy:  remedy,
		},
		examples: nodeStatusExamples(),
	}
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
			values[list[i].Name] = append(values[list[i].Name], amountOf(key, &list[i]))
		}
		return values
	}
	before, after, seen := byName(old), byName(new), map[string]bool{}
	for _, list := range [][]corev1.ContainerStatus{new, old} {
		for i := range list {
			if name := list[i].Name; amountOf(key, &list[i]) != nil && !seen[name] {
				if seen[name] = true; !slices.EqualFunc(before[name], after[name], diff.Equal) {
					visit(i, name)
				}
			}
		}
	}
}

// changedAmounts is eachChangedAmount in CEL. A pair is a list of statuses before and after, and the
// pod's own status passes for a list of one.
func changedAmounts(keys []string) string {
	const (
		pairs = "[dyn([[oldObject.status], [object.status]]),\n" +
			" dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),\n" +
			" dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))]"
		hasAmounts = "has(s.resources) || has(s.allocatedResources)"
		// Quantities compare by value, not as they are spelt.
		byValue = "s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,\n" +
			"  dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])"
	)
	// Padding is dropped in one cheap pass, and entries are matched by name only if their order does not settle it.
	withoutPadding := let("names", "pair[0].map(s, "+longLoop+"("+hasAmounts+"), s.?name.orValue(''))",
		"pair.map(list, list.filter(s, "+longLoop+"("+hasAmounts+" || s.?name.orValue('') in names)))")
	differ := func(test, value string) string {
		return let("values", "pair.map(list, list.map(s, "+longLoop+test+","+indented(value)+"))", "values[0] != values[1]")
	}
	differsByName := differ("true", "[dyn(s.?name), dyn(s[?key])]") + " &&\n" +
		"(pair[0] + pair[1]).exists(c, key in c && " + differ("s.?name == c.?name", byValue) + ")"
	return let("pairs", pairs+".map(pair, pair[0] != pair[1],"+indented(withoutPadding)+")",
		celList(keys)+".filter(key, pairs.exists(pair,"+indented(differsByName)+"))")
}

func nodeStatusExamples() []example {
	const on = validation.Status
	status := func(change func(*corev1.PodStatus)) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { change(&pod.Status) }
	}
	app := func(change func(*corev1.ContainerStatus)) func(*corev1.Pod) {
		return func(pod *corev1.Pod) { change(&pod.Status.ContainerStatuses[0]) }
	}
	pad := func(name string) func(*corev1.Pod) {
		return status(func(s *corev1.PodStatus) {
			s.ContainerStatuses = slices.Insert(s.ContainerStatuses, 0, corev1.ContainerStatus{Name: name})
		})
	}
	allocated, resources, both := []string{"allocatedResources"}, []string{"resources"}, []string{"allocatedResources", "resources"}
	more := cpuAndMemory("200m", "1Gi")
	return []example{
		{name: "the pod's IP", on: on, fires: []string{"podIP", "podIPs"}, change: status(func(s *corev1.PodStatus) { s.PodIP, s.PodIPs[0].IP = "10.0.0.9", "10.0.0.9" })},
		{name: "a second IP", on: on, fires: []string{"podIPs"}, change: status(func(s *corev1.PodStatus) { s.PodIPs = append(s.PodIPs, corev1.PodIP{IP: "fd00::9"}) })},
		{name: "the host's IP", on: on, fires: []string{"hostIP", "hostIPs"}, change: status(func(s *corev1.PodStatus) { s.HostIP, s.HostIPs = "", nil })},
		{name: "the pod's allocation", on: on, fires: allocated, change: status(func(s *corev1.PodStatus) { s.AllocatedResources = more })},
		{name: "the pod's resources", on: on, fires: resources, change: status(func(s *corev1.PodStatus) { s.Resources = &corev1.ResourceRequirements{} })},
		{name: "a container's allocation", on: on, fires: allocated, change: app(func(s *corev1.ContainerStatus) { s.AllocatedResources = more })},
		{name: "a container's requests", on: on, fires: resources, change: app(func(s *corev1.ContainerStatus) { s.Resources.Requests = more })},
		{name: "a container's limits", on: on, fires: resources, change: app(func(s *corev1.ContainerStatus) { s.Resources.Limits = more })},
		{name: "a container's claims", on: on, fires: resources, change: app(func(s *corev1.ContainerStatus) { s.Resources.Claims = []corev1.ResourceClaim{{Name: "gpu"}} })},
		{name: "a sidecar's first allocation", on: on, fires: allocated, change: status(func(s *corev1.PodStatus) { s.InitContainerStatuses[0].AllocatedResources = more })},
		{name: "a status dropped", on: on, fires: both, change: status(func(s *corev1.PodStatus) { s.ContainerStatuses = s.ContainerStatuses[1:] })},
		{name: "a status renamed", on: on, fires: both, change: app(func(s *corev1.ContainerStatus) { s.Name = "other" })},
		{name: "a status hidden behind an empty one", on: on, fires: both, change: pad("app")},
		{name: "an empty status of another name", on: on, change: pad("proxy")},
		{name: "statuses reordered", on: on, change: status(func(s *corev1.PodStatus) { slices.Reverse(s.ContainerStatuses) })},
		{name: "readiness", on: on, change: app(func(s *corev1.ContainerStatus) { s.Ready = true })},
		{name: "respelt", on: on, change: app(func(s *corev1.ContainerStatus) {
			s.AllocatedResources, s.Resources.Requests = cpuAndMemory("100m", "1073741824"), cpuAndMemory("100m", "1073741824")
		})},
	}
}
