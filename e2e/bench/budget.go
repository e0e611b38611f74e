package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

// A costlyUpdate is one that a tenant could choose, to cost the API server as much as it can.
type costlyUpdate struct {
	what, subresource string
	given, change     func(*corev1.Pod)
	user              string
	groups            []string
	denied            bool
}

func costlyUpdates() []costlyUpdate {
	none, swap := func(*corev1.Pod) {}, func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "web:2" }
	annotate := func(pod *corev1.Pod) {
		for i := range 5000 {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, fmt.Sprint("a", i), "")
		}
	}
	pad := func(pod *corev1.Pod) { pod.Status.ContainerStatuses = make([]corev1.ContainerStatus, 50_000) }
	nest := func(pod *corev1.Pod) {
		pod.Status.ContainerStatuses = make([]corev1.ContainerStatus, 65)
		pod.Status.ContainerStatuses[0].VolumeMounts = make([]corev1.VolumeMountStatus, 150_000)
	}
	manyEnv := func(pod *corev1.Pod) {
		policygen.Pin(65, 0)(pod)
		pod.Spec.Containers[0].Env = slices.Repeat([]corev1.EnvVar{{Name: "A"}}, 100_000)
	}
	manyVolumes := func(pod *corev1.Pod) {
		for i := range 15_000 {
			pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: fmt.Sprint("v", i)})
		}
		pod.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}
	}
	shrink := func(pod *corev1.Pod) {
		pod.Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse("1")
	}
	annotateOnce := func(pod *corev1.Pod) { metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "note", "") }
	return []costlyUpdate{
		{"200 groups, 100 patterns", "", none, swap, "developer", append(policygen.Groups(199), policygen.ExemptGroup), false},
		{"20 of 600 digests", "", policygen.Pin(20, 600), policygen.Pin(20, 580), "release", nil, false},
		{"300 tolerations", "", none, policygen.Tolerate(300), "developer", nil, false},
		{"3,000 owners", "", policygen.Own(3000), policygen.Own(3001), "developer", nil, true},
		{"3,000 owners, break-glass", "", policygen.Own(3000), policygen.Own(3001), "responder", []string{"stillpod:break-glass"}, false},
		{"4,000 containers", "", policygen.Pin(4000, 0), swap, "developer", nil, true},
		{"5,000 annotations", "", none, annotate, "developer", nil, true},
		{"50,000 empty statuses", "status", none, pad, "developer", nil, true},
		{"an annotation beside those", "status", pad, annotateOnce, "developer", nil, false},
		{"readiness beside those", "status", pad, func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodRunning }, "developer", nil, false},
		{"an annotation, 150,000 mounts", "status", nest, annotateOnce, "developer", nil, false},
		{"a toleration, 100,000 env", "", manyEnv, policygen.Tolerate(1), "developer", nil, false},
		{"a resize, 15,000 volumes", "resize", manyVolumes, shrink, "developer", nil, false},
	}
}

// budget measures the API server's CPU for each costly update, with and without stillpod.
func (b *bench) budget() error {
	file, err := b.policyFile(policygen.Dear() + "profiles: {protect: {frozen: {annotations: [example.com/*]}}}")
	loaded, loadErr := policy.Load(file)
	if err := errors.Join(err, loadErr); err != nil {
		return err
	}
	return b.with("stillpod", func(stillpod *harness.Server) (err error) {
		cluster, err := harness.StartControlPlane("", "disable-admission-plugins=ServiceAccount,DefaultTolerationSeconds")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, cluster.Stop()) }()
		setUps := []string{unjudged, "up", "down", "native"}
		for name, server := range map[string]*harness.Server{"up": stillpod, "down": {URL: "https://127.0.0.1:1", CA: stillpod.CA}, "native": nil} {
			stream, streamErr := manifests.Admission(loaded, manifests.Options{Native: server == nil})
			err = errors.Join(err, streamErr, cluster.Install(harness.Trial{Name: name, Server: server}, stream))
		}
		err = errors.Join(err, cluster.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{"stillpod.dev/profile": "protect"}}}))
		room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")}
		err = errors.Join(err, cluster.Create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}, Status: corev1.NodeStatus{Allocatable: room}}))
		time.Sleep(15 * time.Second) // for the API server to compile the objects
		fmt.Printf("%-30s %9s %9s %9s %9s   API server CPU in ms, medians of 5\n", "update", "own cost", setUps[1], setUps[2], setUps[3])
		for i := 0; i < len(costlyUpdates()) && err == nil; i++ {
			u := costlyUpdates()[i]
			fmt.Printf("%-30s", u.what)
			for _, setUp := range setUps {
				spent, sendErr := u.measure(cluster, fmt.Sprint(setUp, i), setUp)
				err = errors.Join(err, sendErr)
				fmt.Printf(" %9d", spent.Milliseconds())
			}
			fmt.Println()
		}
		return err
	}, "--policy="+file)
}

func (u costlyUpdate) measure(cluster *harness.ControlPlane, name, setUp string) (time.Duration, error) {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, Labels: map[string]string{harness.TrialLabel: setUp}},
		Spec:       corev1.PodSpec{NodeName: "node-1", Containers: []corev1.Container{{Name: "app", Image: "web:1"}}},
	}
	u.given(pod)
	pid, err := cluster.APIServerPID()
	status := pod.Status
	if err := errors.Join(err, cluster.Create(pod)); err != nil {
		return 0, err
	}
	pod.Status.ContainerStatuses = status.ContainerStatuses
	if err := cluster.Client.CoreV1().RESTClient().Put().UseProtobufAsDefault().Namespace("shop").Resource("pods").Name(name).Suffix("status").
		SetHeader("Impersonate-User", "system:kube-scheduler").SetHeader("Impersonate-Group", "system:masters").Body(pod).Do(context.Background()).Error(); err != nil {
		return 0, err
	}
	pod.ResourceVersion = ""
	u.change(pod)
	var spent []time.Duration
	for range 5 {
		before, _ := cpuTime(pid)
		refusal := cluster.Client.CoreV1().RESTClient().Put().UseProtobufAsDefault().Namespace("shop").Resource("pods").Name(name).Suffix(u.subresource).
			Param("dryRun", metav1.DryRunAll).SetHeader("Impersonate-User", u.user).SetHeader("Impersonate-Group", append(u.groups, "system:masters")...).
			WarningHandlerWithContext(rest.NoWarnings{}).Body(pod).Do(context.Background()).Error()
		after, err := cpuTime(pid)
		if err != nil || (refusal != nil) != (u.denied && setUp != unjudged) || apierrors.IsInvalid(refusal) {
			return 0, fmt.Errorf("%s, %s: %w", u.what, setUp, errors.Join(err, refusal))
		}
		spent = append(spent, after-before)
	}
	return quantile(spent, 0.5), nil
}
