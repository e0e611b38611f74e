package apiserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/replay"
)

func TestReplayJudgesWhatStillpodRefused(t *testing.T) {
	binary, err := harness.Build(t.TempDir())
	harness.Must(t, err)
	server, err := harness.Serve(t.TempDir(), exec.Command(binary, "serve"))
	harness.Must(t, err)
	t.Cleanup(func() { _ = server.Stop() }) // It has been stopped already, unless the test failed first.
	builtin, err := policy.Load("")
	harness.Must(t, err)
	// The webhook comes last, since its turn ends by stopping the server.
	for _, native := range []bool{true, false} {
		t.Run(fmt.Sprint("native=", native), func(t *testing.T) {
			s := &suite{stillpod: server, auditLog: filepath.Join(t.TempDir(), "audit.log")}
			s.ControlPlane = harness.Cluster(t, s.auditLog)
			s.aggregateEditRole(t)
			stream, err := manifests.Admission(builtin, manifests.Options{Native: native})
			harness.Must(t, errors.Join(err, s.Install(harness.Trial{Server: server}, stream)))
			admin := s.namespace(t, "shop", "strict")
			pod := admin.create(t, webPod("vault-0"))
			harness.Eventually(t, "the objects to take effect", func() error {
				if !apierrors.IsForbidden(admin.dryRun(t, pod.Name, imageSwap)) {
					return errors.New("not yet")
				}
				return nil
			})
			s.replayPointsToThePreset(t, admin, pod)
			s.replayReadsEveryKindOfRequest(t, admin, pod, native)
		})
	}
}

// logged waits until all that came before is in the audit log.
func (s *suite) logged(t *testing.T, admin *podClient, marker string) {
	s.awaitAuditEvent(t, "shop", "create", admin.create(t, webPod(marker)).Name)
}

// replayPointsToThePreset writes as Vault does: with its pod's token, and replacing labels that are not there.
func (s *suite) replayPointsToThePreset(t *testing.T, admin *podClient, pod *corev1.Pod) {
	token, err := s.Client.CoreV1().ServiceAccounts("shop").CreateToken(t.Context(), "default", &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID}},
	}, metav1.CreateOptions{})
	harness.Must(t, err)
	config := rest.AnonymousClientConfig(s.Config)
	config.BearerToken = token.Status.Token
	const sealed = `[{"op": "replace", "path": "/metadata/labels/vault-sealed", "value": "true"}]`
	vault := s.grantEdit(t, "shop", "system:serviceaccount:shop:default", config)
	if _, err := vault.Patch(t.Context(), pod.Name, types.JSONPatchType, []byte(sealed), metav1.PatchOptions{}); !apierrors.IsForbidden(err) {
		t.Fatalf("got %v, want Forbidden", err)
	}
	s.logged(t, admin, "after-vault")

	if output := s.replay(t, 1, "--profile=strict"); !strings.Contains(string(output), "the preset vault exempts this") {
		t.Errorf("the preset is not named in:\n%s", output)
	}
	preset := filepath.Join(t.TempDir(), "policy.yaml")
	harness.Must(t, os.WriteFile(preset, []byte("apiVersion: stillpod.dev/v1\nkind: Policy\npresets: [vault]\n"), 0o600))
	s.replay(t, 0, "--profile=strict", "--policy", preset)
}

func (s *suite) replayReadsEveryKindOfRequest(t *testing.T, admin *podClient, pod *corev1.Pod, native bool) {
	want := map[string]int{"labels vault-sealed": 1}
	refused := func(err error, findings ...string) {
		t.Helper()
		if err == nil {
			t.Fatalf("%v was accepted", findings)
		}
		for _, finding := range findings {
			want[finding]++
		}
	}
	send := func(kind types.PatchType, patch string, subresources ...string) error {
		options := metav1.PatchOptions{FieldManager: "tool"}
		_, err := admin.Patch(t.Context(), pod.Name, kind, []byte(patch), options, subresources...)
		return err
	}
	put := func(edit func(*corev1.Pod)) error {
		sent := pod.DeepCopy()
		edit(sent)
		_, err := admin.Update(t.Context(), sent, metav1.UpdateOptions{})
		return err
	}
	const strategic = types.StrategicMergePatchType
	refused(put(func(p *corev1.Pod) { p.Labels["by"] = "put" }), "labels by")
	refused(send(strategic, imageSwap), "image example.com/web:2")
	refused(send(types.MergePatchType, `{"metadata": {"labels": {"app": null}}}`), "labels app")
	refused(send(types.ApplyPatchType, `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "vault-0", "labels": {"applied": "yes"}},
		"spec": {"containers": [{"name": "app"}]}}`), "labels applied")
	refused(send(strategic, `{"status": {"podIP": "10.6.6.6"}}`, "status"), "node-status podIP", "node-status podIPs")
	refused(send(strategic, `{"spec": {"ephemeralContainers": [{"name": "sh", "image": "busybox"}]}}`, "ephemeralcontainers"), "debug busybox")

	// RBAC, a conflict and Kubernetes' own validation are not stillpod's.
	stranger := rest.CopyConfig(s.Config)
	stranger.Impersonate.UserName = "stranger"
	refused(newPodClient(t, stranger, "shop").patch(t, pod.Name, imageSwap))
	refused(put(func(p *corev1.Pod) { p.Labels["stale"], p.ResourceVersion = "yes", "1" }))
	refused(send(strategic, envChange))
	if !native {
		harness.Must(t, s.stillpod.Stop())
		refused(send(strategic, `{"metadata": {"labels": {"while-down": "yes"}}}`), "labels while-down")
	}
	s.logged(t, admin, "after-all")

	var report replay.Report
	harness.Must(t, json.Unmarshal(s.replay(t, 1, "--profile=strict", "-o=json"), &report))
	got := map[string]int{}
	for _, group := range report.BlockedGroups {
		got[group.Guard+" "+group.Key] += group.Count
	}
	if c := report.Coverage; !maps.Equal(got, want) || c.BlockedJudged != c.Blocked || c.Refused != 1 || report.Denied != 0 {
		t.Errorf("got %v and %+v, want %v", got, c, want)
	}
	suggested := filepath.Join(t.TempDir(), "suggested.yaml")
	harness.Must(t, os.WriteFile(suggested, s.replay(t, 1, "--profile=strict", "--suggest"), 0o600))
	s.replay(t, 0, "--profile=strict", "--policy", suggested)
}

// The garbage collector orphans a pod with the client and the patch that are used here.
func TestReplaySeesAnAdoptionAfterAnOrphaning(t *testing.T) {
	s := &suite{stillpod: harness.Stillpod(t), auditLog: filepath.Join(t.TempDir(), "audit.log")}
	s.ControlPlane = harness.Cluster(t, s.auditLog)
	admin := s.namespace(t, "shop", "protect")
	pod := webPod("web")
	pod.OwnerReferences = []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "ReplicaSet", Name: "web", UID: "1"}}
	admin.create(t, pod)

	collector, err := s.User("system:serviceaccount:kube-system:generic-garbage-collector", "system:masters")
	harness.Must(t, err)
	_, err = metadata.NewForConfigOrDie(collector).Resource(corev1.SchemeGroupVersion.WithResource("pods")).Namespace("shop").Patch(t.Context(), "web",
		types.StrategicMergePatchType, []byte(`{"metadata": {"ownerReferences": [{"$patch": "delete", "uid": "1"}]}}`), metav1.PatchOptions{})
	harness.Must(t, err)
	harness.Must(t, admin.patch(t, "web", `{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Secret", "name": "gone", "uid": "2"}]}}`))
	s.logged(t, admin, "last")

	var report replay.Report
	harness.Must(t, json.Unmarshal(s.replay(t, 1, "--profile=protect", "-o=json"), &report))
	if report.Coverage.Judged != 2 || report.Denied != 1 || report.Groups[0].Key != "Secret" || report.Groups[0].Count != 1 {
		t.Errorf("got %+v", report)
	}
}
