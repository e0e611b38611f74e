// Package tools runs real programs against a real kube-apiserver, under strict with every guard on.
// "make e2e-tools" provides the programs, and pins their versions.
package tools

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

const namespace, node = "shop", "node-1"

// A bed is a cluster with one node that nothing runs, and one namespace that stillpod guards.
type bed struct {
	*harness.ControlPlane
	t       *testing.T
	server  *harness.Server
	kubelet client.Client
	// probes counts the denials that are the test's own.
	probes float64
	// ended has a channel for each program, which holds a value once it has ended.
	ended []chan bool
}

// needs runs a tool twice. Without the given part of a policy it has to be refused, and with it, to
// do its job and never be refused. start returns the test of whether the job is done.
func needs(t *testing.T, part string, start func(*bed) func() error) {
	t.Run("without", func(t *testing.T) {
		b := newBed(t, "")
		done := start(b)
		harness.Eventually(t, "a refusal", func() error { return unless(b.denials() > 0, "there is none") })
		if done() == nil {
			t.Error("the job is done all the same")
		}
	})
	t.Run("with", func(t *testing.T) {
		b := newBed(t, part)
		b.await("the job", start(b))
	})
}

func unless(holds bool, problem string) error {
	if holds {
		return nil
	}
	return errors.New(problem)
}

// await fails the test as soon as stillpod refuses anything.
func (b *bed) await(what string, done func() error) {
	b.t.Helper()
	harness.Eventually(b.t, what, func() error {
		err := done()
		if b.denials() > 0 {
			log, _ := os.ReadFile(b.server.LogFile)
			b.t.Fatalf("on the way to %s, an update was refused:\n%s", what, log)
		}
		return err
	})
}

// denials also fails the test if a program has ended, since nothing more will come of it.
func (b *bed) denials() float64 {
	harness.Must(b.t, unless(!slices.ContainsFunc(b.ended, func(ended chan bool) bool { return len(ended) > 0 }), "a program has ended"))
	page, err := b.server.Metrics()
	harness.Must(b.t, err)
	return harness.Sum(page, `stillpod_decisions_total{decision="deny"`) - b.probes
}

func newBed(t *testing.T, part string) *bed { return newBedIn(t, manifests.Options{}, part) }

func newBedIn(t *testing.T, mode manifests.Options, part string) *bed {
	file := filepath.Join(t.TempDir(), "policy.yaml")
	const lead = "apiVersion: stillpod.dev/v1\nkind: Policy\n"
	harness.Must(t, os.WriteFile(file, []byte(lead+part), 0o600))
	loaded, err := policy.Load(file)
	harness.Must(t, err)
	stream, err := manifests.Admission(loaded, mode)
	harness.Must(t, err)
	b := &bed{t: t, server: harness.Stillpod(t, "--policy="+file)}
	b.ControlPlane = harness.Cluster(t, "", "disable-admission-plugins=ServiceAccount,TaintNodesByCondition", "authorization-mode=Node,RBAC")
	harness.Must(t, b.Install(harness.Trial{Server: b.server}, stream))

	room := corev1.ResourceList{"cpu": resource.MustParse("2"), "memory": resource.MustParse("8Gi"), "pods": resource.MustParse("20")}
	harness.Must(t, b.Create(
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{"stillpod.dev/profile": "strict"}}},
		&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}, Status: corev1.NodeStatus{Capacity: room, Allocatable: room}}))
	config, err := b.User("system:node:"+node, "system:nodes")
	harness.Must(t, err)
	b.kubelet, err = client.New(config, client.Options{})
	harness.Must(t, err)

	probe := b.pod("probe", "")
	harness.Eventually(t, "the objects to take effect", func() error {
		relabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"a": "b"}}}`))
		return unless(apierrors.IsForbidden(b.Admin.Patch(t.Context(), probe.DeepCopy(), relabel, client.DryRunAll)), "not yet")
	})
	harness.Must(t, b.Admin.Delete(t.Context(), probe, client.GracePeriodSeconds(0)))
	b.probes = b.denials()
	return b
}

// apply creates the objects in some YAML, once the API server knows their kinds.
func (b *bed) apply(stream string) (all harness.Objects) {
	b.t.Helper()
	all, err := harness.ParseObjects([]byte(stream))
	harness.Must(b.t, err)
	for _, object := range all {
		// No conversion webhook runs, and each test uses the stored version.
		unstructured.RemoveNestedField(object.Object, "spec", "conversion")
		harness.Eventually(b.t, "the kind "+object.GetKind(), func() error {
			err := b.Admin.Create(b.t.Context(), object, client.FieldValidation("Ignore"))
			if !meta.IsNoMatchError(err) && !apierrors.IsNotFound(err) {
				harness.Must(b.t, err)
			}
			return err
		})
	}
	return all
}

// applyShipped applies files from a tool's own module.
func (b *bed) applyShipped(tool, pattern string) {
	files, _ := filepath.Glob(filepath.Join(harness.Path("bin/tools/"+tool+".module"), pattern))
	harness.Must(b.t, unless(len(files) > 0, tool+" has no "+pattern+"; run make e2e-tools"))
	for _, file := range files {
		stream, err := os.ReadFile(file)
		harness.Must(b.t, err)
		b.apply(string(stream))
	}
}

// pod creates one on the node. The metadata is further members of a YAML mapping.
func (b *bed) pod(name, metadata string) *corev1.Pod {
	b.apply(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: %s, namespace: shop, %s}, spec: {nodeName: node-1, serviceAccountName: app,
  containers: [{name: app, image: "example.com/app:1", resources: {requests: {cpu: 100m, memory: 64Mi}}}]}}`, name, metadata))
	return b.get(name)
}

func (b *bed) get(name string) *corev1.Pod {
	pod := &corev1.Pod{}
	harness.Must(b.t, b.Admin.Get(b.t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, pod))
	return pod
}

// only waits for the one pod that has a label.
func (b *bed) only(label string) *corev1.Pod {
	var pods corev1.PodList
	harness.Eventually(b.t, "a pod with the label "+label, func() error {
		return errors.Join(b.Admin.List(b.t.Context(), &pods, client.HasLabels{label}), unless(len(pods.Items) == 1, "there is none"))
	})
	return &pods.Items[0]
}

// report writes a pod's status as its node.
func (b *bed) report(name, status string) {
	pod := b.get(name)
	harness.Eventually(b.t, "the node to be authorized", func() error {
		return b.kubelet.Status().Patch(b.t.Context(), pod, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))
	})
}

func (b *bed) hasLabel(pod, key, value string) func() error {
	return func() error {
		labels := b.get(pod).Labels
		return unless(labels[key] == value, fmt.Sprint("the labels are ", labels))
	}
}

// account returns a client of a service account that may do anything, with its token bound to a pod if one is given.
func (b *bed) account(account string, boundTo *corev1.Pod) *rest.Config {
	home, name, _ := strings.Cut(account, "/")
	harness.Must(b.t, client.IgnoreAlreadyExists(b.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}})))
	harness.Must(b.t, b.Create(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: name}}, &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: home, Name: name}},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
	}))
	request := &authenticationv1.TokenRequest{}
	if boundTo != nil {
		request.Spec.BoundObjectRef = &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: boundTo.Name, UID: boundTo.UID}
	}
	token, err := b.Client.CoreV1().ServiceAccounts(home).CreateToken(b.t.Context(), name, request, metav1.CreateOptions{})
	harness.Must(b.t, err)
	config := rest.AnonymousClientConfig(b.Config)
	config.BearerToken = token.Status.Token
	return config
}

func (b *bed) kubeconfig(account string) string {
	return harness.Kubeconfig(b.t, b.account(account, nil))
}

// run starts a program, and stops it when the test ends. If the test fails, it shows the end of the program's output.
func (b *bed) run(command *exec.Cmd, env ...string) {
	output, err := os.Create(filepath.Join(b.t.TempDir(), "output"))
	harness.Must(b.t, err)
	command.Stdout, command.Stderr, command.Env = output, output, append(os.Environ(), env...)
	harness.Must(b.t, command.Start())
	ended := make(chan bool, 1)
	b.ended = append(b.ended, ended)
	go func() { ended <- command.Wait() == nil }()
	b.t.Cleanup(func() {
		_ = command.Process.Signal(syscall.SIGTERM) // It may have ended by itself.
		defer time.AfterFunc(20*time.Second, func() { _ = command.Process.Kill() }).Stop()
		<-ended
		harness.Must(b.t, output.Close())
		if said, _ := os.ReadFile(output.Name()); b.t.Failed() {
			b.t.Logf("%s:\n%s", command.Path, said[max(0, len(said)-4000):])
		}
	})
}

func program(path string, args ...string) *exec.Cmd {
	return exec.Command(harness.Path("bin/"+path), args...)
}
