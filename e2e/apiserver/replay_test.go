package apiserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation/replay"
)

type findingKey struct{ guard, action, user, match string }

func (s *suite) replayAgrees(t *testing.T) {
	const namespace = "replayed"
	s.writeHistory(t, namespace)
	s.plantInjector(t, "planted", s.namespace(t, "planted", "advise"))
	s.namespace(t, "last", "advise").create(t, webPod("last"))
	s.awaitAuditEvent(t, "last", "create", "last")

	var report replay.Report
	harness.Must(t, json.Unmarshal(s.replay(t, 0, "-o", "json"), &report))
	replayed := map[findingKey]int{}
	for _, group := range report.Groups {
		if group.Namespace == namespace {
			replayed[findingKey{group.Guard, string(group.Action), group.User, group.Key}] += group.Count
		}
	}
	if live := s.liveFindings(t, namespace); len(live) < 7 || !maps.Equal(live, replayed) {
		t.Errorf("the server found\n%v\nbut replay found\n%v", live, replayed)
	}
	if report.Coverage.Judged != report.Coverage.Updates {
		t.Errorf("a complete log was not wholly judged: %+v", report.Coverage)
	}
	if !slices.ContainsFunc(report.Mutators, func(m replay.Mutator) bool { return m.Webhook == "planted.example.com" }) {
		t.Errorf("the planted webhook is not among %+v", report.Mutators)
	}

	suggested := filepath.Join(t.TempDir(), "suggested.yaml")
	harness.Must(t, os.WriteFile(suggested, s.replay(t, 1, "--profile=protect", "--suggest"), 0o600))
	s.replay(t, 0, "--profile=protect", "--policy", suggested)
}

// writeHistory makes each kind of change that advise warns of, among writes that must not be blamed.
func (s *suite) writeHistory(t *testing.T, namespace string) {
	admin := s.namespace(t, namespace, "advise")
	editor, operator := s.editor(t, namespace, "editor"), s.editor(t, namespace, "system:serviceaccount:tools:operator")
	pod := webPod("")
	pod.GenerateName, pod.Spec.NodeName = "web-", ""
	name := admin.create(t, pod).Name

	const note = `{"metadata": {"annotations": {"note": "harmless"}}}`
	harness.Must(t, errors.Join(
		editor.patch(t, name, `{"metadata": {"labels": {"pod-template-hash": "unscheduled"}}}`),
		admin.Bind(t.Context(), &corev1.Binding{
			ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{"kubernetes.io/config.seen": "by the binding"}},
			Target:     corev1.ObjectReference{Kind: "Node", Name: "node-1"},
		}, metav1.CreateOptions{}),
		editor.patch(t, name, note),
		editor.dryRun(t, name, imageSwap),
		editor.patch(t, name, imageSwap),
		editor.patch(t, name, `{"metadata": {"labels": {"pod-template-hash": "one", "tier": "unguarded"}}}`),
		editor.patch(t, name, `{"metadata": {"labels": {"pod-template-hash": null}}}`),
		operator.patch(t, name, `{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Secret", "name": "gone", "uid": "1"}]}}`),
		operator.patch(t, name, `{"spec": {"tolerations": [{"key": "drain", "operator": "Exists"}]}}`),
		admin.patch(t, name, `{"status": {"hostIP": "10.0.0.9"}, "metadata": {"labels": {"job-name": "smuggled"}}}`, "status"),
		admin.EvictV1(t.Context(), &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: name}}),
		operator.patch(t, name, `{"metadata": {"annotations": {"kubernetes.io/config.source": "file"}}}`),
	))
}

func (s *suite) liveFindings(t *testing.T, namespace string) map[findingKey]int {
	log, err := os.ReadFile(s.stillpod.LogFile)
	harness.Must(t, err)
	found := map[findingKey]int{}
	for line := range bytes.Lines(log) {
		var entry struct {
			Msg, Namespace, User string
			DryRun               bool
			Findings             []struct{ Guard, Action, Match string }
		}
		harness.Must(t, json.Unmarshal(line, &entry))
		if entry.Msg == "decision" && entry.Namespace == namespace && !entry.DryRun {
			for _, finding := range entry.Findings {
				found[findingKey{finding.Guard, finding.Action, entry.User, finding.Match}]++
			}
		}
	}
	return found
}

func (s *suite) replay(t *testing.T, wantStatus int, flags ...string) []byte {
	t.Helper()
	command := exec.Command(s.stillpod.Binary(), append([]string{"replay", s.auditLog}, flags...)...)
	command.Stderr = t.Output()
	output, _ := command.Output()
	if status := command.ProcessState.ExitCode(); status != wantStatus {
		t.Fatalf("replay %v exited with %d, want %d:\n%s", flags, status, wantStatus, output)
	}
	return output
}
