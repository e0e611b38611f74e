package scan

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
	"github.com/stillpod/stillpod/validation/managedfields"
)

const requestsInFlight = 8

// A template is as much of a pod template as a pod is compared with.
type template struct {
	owner          string
	labels, images map[string]string
	// since is when it took this form. An older pod was made from another, or adopted.
	since time.Time
}

func (t *template) has(value string) string { return fmt.Sprintf("; %s has %q", t.owner, value) }

// A source is an object that holds a template.
type source struct{ namespace, apiVersion, kind, name string }

// owners asks for each source once. A template is nil if its source is gone, or of an unknown kind.
type owners struct {
	client    cluster.Client
	templates map[source]*template
}

// sourceOf prefers the revision that a pod names, since its owner's template moves on in a rollout.
func sourceOf(pod *corev1.Pod) (s source, owned bool) {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return source{}, false
	}
	switch revision := pod.Labels[appsv1.ControllerRevisionHashLabelKey]; {
	case revision != "" && owner.APIVersion == "apps/v1" && owner.Kind == "StatefulSet":
		return source{pod.Namespace, "apps/v1", "ControllerRevision", revision}, true
	case revision != "" && owner.APIVersion == "apps/v1" && owner.Kind == "DaemonSet":
		return source{pod.Namespace, "apps/v1", "ControllerRevision", owner.Name + "-" + revision}, true
	default:
		return source{pod.Namespace, owner.APIVersion, owner.Kind, owner.Name}, true
	}
}

func (o *owners) templateOf(pod *corev1.Pod) *template {
	s, _ := sourceOf(pod)
	if t := o.templates[s]; t != nil && !pod.CreationTimestamp.Time.Before(t.since) {
		return t
	}
	return nil
}

// fetch reads the sources of a page of pods. It forgets earlier namespaces, since pods are listed by namespace.
func (o *owners) fetch(ctx context.Context, pods []corev1.Pod) []error {
	if len(pods) > 0 {
		maps.DeleteFunc(o.templates, func(s source, _ *template) bool { return s.namespace != pods[0].Namespace })
	}
	var missing []source
	for i := range pods {
		s, owned := sourceOf(&pods[i])
		if _, asked := o.templates[s]; owned && !asked {
			o.templates[s], missing = nil, append(missing, s)
		}
	}
	templates, errs := make([]*template, len(missing)), make([]error, len(missing))
	var group errgroup.Group
	group.SetLimit(requestsInFlight)
	for i, s := range missing {
		group.Go(func() error {
			templates[i], errs[i] = o.read(ctx, s)
			return nil
		})
	}
	_ = group.Wait() // Each has kept its own error.
	for i, s := range missing {
		o.templates[s] = templates[i]
	}
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil || apierrors.IsNotFound(err) })
}

func (o *owners) read(ctx context.Context, s source) (*template, error) {
	var api rest.Interface
	switch s.apiVersion + " " + s.kind {
	case "apps/v1 ReplicaSet", "apps/v1 StatefulSet", "apps/v1 DaemonSet", "apps/v1 ControllerRevision":
		api = o.client.AppsV1().RESTClient()
	case "batch/v1 Job":
		api = o.client.BatchV1().RESTClient()
	case "v1 ReplicationController":
		api = o.client.CoreV1().RESTClient()
	default:
		return nil, nil
	}
	// As JSON, in which all these kinds keep their template in the same place.
	result := api.Get().Namespace(s.namespace).Resource(strings.ToLower(s.kind)+"s").Name(s.name).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	body, _ := result.Raw() // Its error is the one above.
	var holder templateHolder
	if err := json.Unmarshal(body, &holder); err != nil {
		return nil, fmt.Errorf("%s %s/%s holds no pod template", s.kind, s.namespace, s.name)
	}
	return holder.template(s), nil
}

// A templateHolder is a workload, or a revision with a workload as its data.
type templateHolder struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct{ Template corev1.PodTemplateSpec }
	Data              *templateHolder
}

func (h *templateHolder) template(s source) *template {
	t := &template{owner: s.kind + " " + s.name, images: map[string]string{}, since: h.CreationTimestamp.Time}
	pod := &h.Spec.Template
	if h.Data != nil {
		pod = &h.Data.Spec.Template
	}
	t.labels = pod.Labels
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		t.images[container.Name] = container.Image
	}
	// Scaling takes a generation too, but a Deployment never edits the template of a ReplicaSet.
	if h.Generation > 1 && pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] == "" {
		t.since = time.Now() // unless the record knows better
		record, _ := managedfields.Read(h.ManagedFields)
		if writers := record.Owners(fieldpath.MakePathOrDie("spec", "template")); len(writers) > 0 {
			if last := slices.MaxFunc(writers, byTime); last.Time != nil {
				t.since = last.Time.Add(time.Second)
			}
		}
	}
	return t
}
