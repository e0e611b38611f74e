package plugin

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	openreports "github.com/openreports/reports-api/apis/openreports.io/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const selectors = `
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, selector: {app: web}}}
---
{apiVersion: v1, kind: Service, metadata: {name: db}, spec: {clusterIP: None, selector: {app: db, role: primary}}}
---
{apiVersion: v1, kind: Service, metadata: {name: unmoved}, spec: {clusterIP: None, selector: {app: db, role: replica}}}
---
{apiVersion: v1, kind: Service, metadata: {name: manual}, spec: {clusterIP: None}}
---
{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: example.com, selector: {app: web}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: isolate}, spec: {podSelector: {matchExpressions: [{key: role, operator: DoesNotExist}]}}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: to-vault}, spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 10.0.0.0/8}}, {podSelector: {matchLabels: {app: db}}}]}]}}
`

func (s *suite) relabelled(t *testing.T) {
	const namespace = "relabelled"
	s.namespace(t, namespace, "")
	objects, err := harness.ParseObjects([]byte(selectors))
	harness.Must(t, err)
	for _, object := range objects {
		object.SetNamespace(namespace)
		harness.Must(t, s.Create(object))
	}
	pod := webPod(namespace, "web")
	owner := &appsv1.ReplicaSet{ObjectMeta: pod.ObjectMeta, Spec: appsv1.ReplicaSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: pod.Labels}, Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels}, Spec: pod.Spec}}}
	harness.Must(t, s.Create(owner))
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
	harness.Must(t, s.Create(pod))
	s.grant(t, "pod-reader", "get list patch", "pods replicasets")
	const (
		relabel = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "labels": {"app": "db", "role": "primary"}}}`
		db, web = "Service db now selects the pod", "Service web no longer selects the pod"
		isolate = "NetworkPolicy isolate no longer selects the pod"
		peer    = "NetworkPolicy to-vault now selects the pod as a peer"
		others  = "!unmoved|manual|alias|could not"
		unread  = `note: could not tell which Services select .*\["services"\].*\nnote: could not tell which NetworkPolicies`
	)

	s.awaitWith(t, relabel, "check -f - -n "+namespace, 0, "if app, role changes: "+db, "if app changes: "+web, isolate, peer, others)
	s.awaitWith(t, relabel, "check -f - --as pod-reader -n "+namespace, 0, "^allowed", unread)
	s.patch(t, pod, "kubectl-label", relabel)
	s.await(t, "scan -n "+namespace, 1, `labels\[app\] .*; `+db+"; "+web+"; "+peer+"\n", `labels\[role\] .*"primary"; `+db+"; "+isolate+"\n", others)
	s.await(t, "scan --as pod-reader -n "+namespace, 1, `labels\[role\]`, unread)
}

func (s *suite) openReports(t *testing.T) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/openreports/reports-api").Output()
	harness.Must(t, err)
	_, err = envtest.InstallCRDs(s.Config, envtest.CRDInstallOptions{Paths: []string{filepath.Join(strings.TrimSpace(string(module)), "config/crd")}, ErrorIfPathMissing: true})
	harness.Must(t, err)
	output, _ := s.plugin.Command("scan", "-n", "relabelled", "-o", "openreports").Output() // It exits with 1 on a finding.
	var list unstructured.UnstructuredList
	harness.Must(t, list.UnmarshalJSON(output))
	if len(list.Items) != 1 {
		t.Fatalf("got %s", output)
	}
	harness.Must(t, s.Admin.Create(t.Context(), &list.Items[0], client.FieldValidation(metav1.FieldValidationStrict)))
	reports, err := harness.OfKind[openreports.Report](harness.Objects{&list.Items[0]}, "Report")
	harness.Must(t, err)
	report := reports[0]
	if report.Scope.Name != "web" || report.OwnerReferences[0].UID != report.Scope.UID || report.Summary.Fail != 2 || len(report.Results) != 2 ||
		report.Results[1].Policy != "labels" || report.Results[1].Timestamp.Seconds == 0 || !strings.Contains(report.Results[1].Description, "Service db") {
		t.Errorf("got %+v", report)
	}
}
