package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

const (
	callsPerCell = 2000
	// settle lets both servers finish what follows an answer, such as logging it.
	settle = 3 * time.Millisecond

	// The names of the set-ups, and of their namespaces.
	unjudged, everything, handWritten = "nothing", "controller-runtime", "hand-written"

	calledForEverything = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: baseline}, webhooks: [{
  name: baseline.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {path: /}},
  rules: [{operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status]}]}]}`

	// labelsWarn gives the built-in policy an update that is only warned of.
	labelsWarn = "profiles: {protect: {guards: {labels: warn}}}"

	// everyKey lacks podSelector, until, which is never compiled, and frozen annotations, which make an annotation no routine update.
	everyKey = `help: Ask the platform team
breakGlassGroups: [sre]
profiles: {protect: {guards: {labels: warn, readiness: deny}, frozen: {labels: [app]}}}
exemptions:
- {reason: hotfix, subjects: {groups: ["team-*"]}, namespaces: [shop], pods: ["checkout-*"], guards: [image], match: ["example.com/*"]}
- {reason: granted, subjects: {granted: true}, guards: [owners, debug]}
`
)

//go:embed handwritten.yaml
var handWrittenPolicies []byte

type update struct {
	what, user, subresource, patch string
	denied                         bool
}

func updates() []update {
	return []update{
		{"A kubelet's status report", "system:node:node-1", "status", `{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`, false},
		{"An annotation", "developer", "", `{"metadata": {"annotations": {"beat": "1"}}}`, false},
		{"A label, warned of", "developer", "", `{"metadata": {"labels": {"beat": "1"}}}`, false},
		{"An image, denied", "developer", "", `{"spec": {"containers": [{"name": "app", "image": "example.com/web:2"}]}}`, true},
	}
}

// A testbed is one API server with a namespace for each set-up.
type testbed struct {
	*harness.ControlPlane
	setUps []string
	pids   []int // of everything whose CPU counts
}

// cluster measures what an update costs the API server and the webhook together.
func (b *bench) cluster() error {
	for _, policy := range []struct {
		what, body string
		updates    []update
	}{{"the built-in policy", labelsWarn, updates()}, {"every preset, guard and key", everyKey + policygen.AllPresets(), updates()[:2]}} {
		file, err := b.policyFile(policy.body)
		if err != nil {
			return err
		}
		fmt.Printf("CPU added to an update under protect, with %s: medians of %d dry runs each\n", policy.what, callsPerCell)
		if err := b.with("baseline", func(baseline *harness.Server) error {
			return b.with("stillpod", func(stillpod *harness.Server) error {
				return compareInCluster(file, policy.updates, baseline, stillpod)
			}, "--policy="+file)
		}); err != nil {
			return err
		}
	}
	return nil
}

func compareInCluster(policyFile string, sent []update, baseline, stillpod *harness.Server) (err error) {
	cluster, err := harness.StartControlPlane("")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()
	apiServer, err := cluster.APIServerPID()
	bed := testbed{cluster, []string{unjudged, everything, "webhook", "native", handWritten}, []int{apiServer, baseline.PID(), stillpod.PID()}}
	if err := errors.Join(err, bed.install(policyFile, baseline, stillpod)); err != nil {
		return err
	}
	cpu, latency, err := bed.measure(sent)
	if err != nil {
		return err
	}
	fmt.Printf("%-26s %9s %20s %21s %21s %25s   %s\n", "update", "own cost", everything, "webhook, times less", "native, times less", handWritten+", times less", "latency added: webhook, native")
	for _, u := range sent {
		added := func(of map[[2]string][]float64, setUp string) float64 {
			return quantile(of[[2]string{u.what, setUp}], 0.5) - quantile(of[[2]string{u.what, unjudged}], 0.5)
		}
		fmt.Printf("%-26s %6.0f µs %17.0f µs", u.what, quantile(cpu[[2]string{u.what, unjudged}], 0.5), added(cpu, everything))
		for _, setUp := range bed.setUps[2:] {
			// A denial spares the API server the rest of the update, and can cost less than nothing.
			fmt.Printf(" %10.0f µs %7.1f", added(cpu, setUp), added(cpu, everything)/max(0, added(cpu, setUp)))
		}
		fmt.Printf("   %.1f ms, %.1f ms\n", added(latency, "webhook")/1000, added(latency, "native")/1000)
	}
	return nil
}

func (bed testbed) install(policyFile string, baseline, stillpod *harness.Server) error {
	loaded, err := policy.Load(policyFile)
	template, podErr := capturedPod()
	if err := errors.Join(err, podErr); err != nil {
		return err
	}
	for _, name := range bed.setUps {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "web", Labels: maps.Clone(template.Labels), Annotations: template.Annotations, OwnerReferences: template.OwnerReferences}, Spec: template.Spec}
		pod.Labels[harness.TrialLabel] = name
		err = errors.Join(err, bed.Create(
			&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"stillpod.dev/profile": "protect"}}},
			&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "default"}}, pod))
		pod.Status = template.Status
		err = errors.Join(err, bed.Admin.Status().Update(context.Background(), pod))
	}
	err = errors.Join(err, bed.Install(harness.Trial{Name: everything, Server: baseline}, []byte(calledForEverything)))
	err = errors.Join(err, bed.Install(harness.Trial{Name: handWritten}, handWrittenPolicies))
	for _, name := range []string{"webhook", "native"} {
		stream, streamErr := manifests.Admission(loaded, manifests.Options{Native: name == "native"})
		err = errors.Join(err, streamErr, bed.Install(harness.Trial{Name: name, Server: stillpod}, stream))
	}
	if err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(context.Background(), time.Second, time.Minute, false, func(context.Context) (bool, error) {
		warned, denied := updates()[2], updates()[3]
		return bed.send(denied, "webhook") == nil && bed.send(denied, "native") == nil && bed.send(warned, "native") == nil && bed.send(warned, handWritten) == nil, nil
	})
}

// measure sends one update at a time, in random order. Batches would be swamped by garbage collection.
func (bed testbed) measure(sent []update) (cpu, latency map[[2]string][]float64, err error) {
	type call struct {
		update
		setUp string
	}
	var calls []call
	for _, u := range sent {
		for _, setUp := range bed.setUps {
			calls = append(calls, slices.Repeat([]call{{u, setUp}}, callsPerCell)...)
		}
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	used := func() (total time.Duration) {
		for _, pid := range bed.pids {
			spent, clockErr := cpuTime(pid)
			total, err = total+spent, errors.Join(err, clockErr)
		}
		return total
	}
	cpu, latency = map[[2]string][]float64{}, map[[2]string][]float64{}
	for i := 0; i < len(calls) && err == nil; i++ {
		cell, before, start := [2]string{calls[i].what, calls[i].setUp}, used(), time.Now()
		err = errors.Join(err, bed.send(calls[i].update, calls[i].setUp))
		latency[cell] = append(latency[cell], float64(time.Since(start).Microseconds()))
		time.Sleep(settle)
		cpu[cell] = append(cpu[cell], float64((used() - before).Microseconds()))
	}
	return cpu, latency, err
}

// send fails unless the update has the outcome that it is named for.
func (bed testbed) send(u update, setUp string) error {
	result := bed.Client.CoreV1().RESTClient().Patch(types.StrategicMergePatchType).UseProtobufAsDefault().
		Namespace(setUp).Resource("pods").Name("web").Suffix(u.subresource).Param("dryRun", metav1.DryRunAll).
		SetHeader("Impersonate-User", u.user).SetHeader("Impersonate-Group", "system:masters", "system:nodes").
		WarningHandlerWithContext(rest.NoWarnings{}).Body([]byte(u.patch)).Do(context.Background())
	judged := setUp != unjudged && setUp != everything
	right := result.Error() == nil
	if judged && u.denied {
		right = apierrors.IsForbidden(result.Error())
	}
	if warned := len(result.Warnings()) > 0; !right || warned != (judged && strings.Contains(u.what, "warned")) {
		return fmt.Errorf("%s, with %s: got %w, and warnings %v", u.what, setUp, result.Error(), result.Warnings())
	}
	return nil
}
