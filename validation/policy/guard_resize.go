package policy

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/text"
)

const resizeCondition = `request.?subResource.orValue('') == 'resize' && (
  object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
  object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
  [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
    [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
    [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
      q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0])))))`

// resizeGuard reads cpu and memory in the resources of the pod and of each container.
//
// A pod that grows in place takes capacity that its workload never asked for.
func resizeGuard() guard {
	return guard{
		name:      "resize",
		on:        []validation.Subresource{validation.Resize},
		condition: resizeCondition,
		find: func(old, new *corev1.Pod, report func(change)) {
			compare := func(path, whose string, before, after *corev1.ResourceRequirements) {
				for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
					fire := func(list, from, to string) {
						report(change{
							field:  fmt.Sprintf("%s.resources.%s[%s]", path, list, name),
							match:  string(name),
							reason: fmt.Sprintf("grows from %s to %s for %s", from, to, whose),
							remedy: throughOwner(old, "the new resources"),
						})
					}
					if from, to := before.Requests[name], after.Requests[name]; to.Cmp(from) > 0 {
						fire("requests", from.String(), to.String())
					}
					// No limit, or one of zero, is unlimited: a first limit shrinks, and zero grows.
					from := before.Limits[name]
					switch to, kept := after.Limits[name]; {
					case !kept, from.IsZero():
					case to.IsZero():
						fire("limits", from.String(), "0 (unlimited)")
					case to.Cmp(from) > 0:
						fire("limits", from.String(), to.String())
					}
				}
			}
			eachContainer(old, new, func(path string, before, after *corev1.Container) {
				compare(path, "container "+text.Quote(after.Name), &before.Resources, &after.Resources)
			})
			none := &corev1.ResourceRequirements{}
			compare("spec", "the pod", cmp.Or(old.Spec.Resources, none), cmp.Or(new.Spec.Resources, none))
		},
	}
}
