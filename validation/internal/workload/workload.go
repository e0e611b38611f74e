// Package workload says where a pod comes from, and so where to change it.
//
// It reads the pod's owner references, labels, annotations and node name, and nothing else.
package workload

import (
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Advice says where to put a change, such as "the new image", so that it reaches the pod's successor.
func Advice(pod *corev1.Pod, what string) string {
	switch w := of(pod); w.behaviour {
	case static:
		return "put " + what + " in " + w.name
	case rolling:
		return "put " + what + " in the pod template of " + w.String()
	case counting:
		return "put " + what + " in the pod template of " + w.String() + ", then delete this pod"
	case batch:
		advice := "create a new Job with " + what + ", since the template of " + w.String() + " is immutable"
		if cronJob := cronJobOf(w.name); cronJob != "" {
			advice += "; for later runs, edit CronJob " + cronJob
		}
		return advice
	case custom:
		return "put " + what + " in " + w.String() + ", which owns this pod"
	default:
		return "delete this pod, which no workload owns, and create it again with " + what
	}
}

// AdviceOrUndo is [Advice] for a change that may only undo an earlier one. The template is not known here.
func AdviceOrUndo(pod *corev1.Pod, what string) string {
	if behaviour := of(pod).behaviour; behaviour == rolling || behaviour == batch || behaviour == custom {
		return Advice(pod, what) + "; if it is there already, delete this pod"
	}
	return Advice(pod, what)
}

// Replace says how to get a fresh pod in this one's place.
func Replace(pod *corev1.Pod) string {
	switch w := of(pod); {
	case w.behaviour == static:
		return "take away " + w.name + ", then put it back"
	case w.behaviour == bare:
		return "delete this pod and create it again"
	case w.behaviour == batch:
		return "delete this pod; " + w.String() + " starts another if it has retries left"
	case w.behaviour == custom:
		return "delete this pod, or restart it through " + w.String()
	case w.behaviour == rolling && w.kind != kindRollout:
		// Deleting comes first because it also works under the update strategy OnDelete.
		return "delete this pod, or run kubectl rollout restart " + strings.ToLower(w.kind) + "/" + w.name
	default:
		return "delete this pod; " + w.String() + " starts another"
	}
}

// A behaviour is how a change to a workload reaches its pods.
type behaviour int

const (
	bare     behaviour = iota // there is no workload
	static                    // the kubelet follows a manifest
	rolling                   // a new template replaces the pods
	counting                  // a new template holds only for pods yet to be made
	batch                     // the template cannot change
	custom                    // only its operator knows
)

const kindRollout = "Rollout"

// A workload's kind and name are safe to print.
type workload struct {
	behaviour  behaviour
	kind, name string
}

func (w workload) String() string { return w.kind + " " + w.name }

func of(pod *corev1.Pod) workload {
	if _, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]; mirror {
		return workload{behaviour: static, name: manifestOf(pod)}
	}
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return workload{behaviour: bare}
	}
	w := workload{custom, text.Plain(owner.Kind), text.Plain(owner.Name)}
	// Other API groups have a StatefulSet, a DaemonSet and a Job of their own.
	switch owner.APIVersion + " " + owner.Kind {
	case "apps/v1 ReplicaSet":
		return behindReplicaSet(owner.Name, pod.Labels)
	case "apps/v1 StatefulSet", "apps/v1 DaemonSet":
		w.behaviour = rolling
	case "v1 ReplicationController":
		w.behaviour = counting
	case "batch/v1 Job":
		w.behaviour = batch
	}
	return w
}

func manifestOf(pod *corev1.Pod) string {
	node := "its node"
	if pod.Spec.NodeName != "" {
		node = "node " + text.Plain(pod.Spec.NodeName)
	}
	if pod.Annotations["kubernetes.io/config.source"] == "http" {
		return "the static pod's manifest at the URL that " + node + " reads"
	}
	return "the static pod's manifest file on " + node
}

// behindReplicaSet finds the Deployment, or the Argo Rollout, that made a ReplicaSet. Each names
// it after itself and a hash, with which it also labels the pods.
func behindReplicaSet(name string, labels map[string]string) workload {
	if parent, made := strings.CutSuffix(name, "-"+labels[appsv1.DefaultDeploymentUniqueLabelKey]); made {
		return workload{rolling, "Deployment", text.Plain(parent)}
	}
	if parent, made := strings.CutSuffix(name, "-"+labels["rollouts-pod-template-hash"]); made {
		return workload{rolling, kindRollout, text.Plain(parent)}
	}
	return workload{counting, "ReplicaSet", text.Plain(name)}
}

// cronJobOf goes by the name, which is all that a pod knows: a CronJob names each Job after
// itself and the scheduled minute, counted from 1970.
func cronJobOf(job string) string {
	const year2021, year2046 = 26_824_320, 39_972_960 // A date, such as 20261226, falls outside.
	dash := strings.LastIndexByte(job, '-')
	if minute, err := strconv.Atoi(job[dash+1:]); err != nil || dash < 1 || minute < year2021 || minute > year2046 {
		return ""
	}
	return job[:dash]
}
