package scan

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
)

// A real API server takes five minutes to let a list expire. The rest of the scan is tested against one, in e2e/plugin.
func TestAListThatExpires(t *testing.T) {
	page := func(next string) string {
		return `{"apiVersion": "v1", "kind": "PodList", "metadata": {"continue": "` + next + `"}, "items": [{"spec": {"ephemeralContainers": [{}]}}]}`
	}
	for resumeAt, wantPods := range map[string]int{"fresh": 2, "stale": 1, "": 1} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			body := map[string]string{"": page("stale"), "fresh": page("")}[r.URL.Query().Get("continue")]
			if body == "" {
				w.WriteHeader(http.StatusGone)
				body = `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": 410, "reason": "Expired", "metadata": {"continue": "` + resumeAt + `"}}`
			}
			_, _ = io.WriteString(w, body)
		}))
		t.Cleanup(server.Close)
		client, err := cluster.Connect(&rest.Config{Host: server.URL})
		if err != nil {
			t.Fatal(err)
		}
		// Half a scan keeps its findings, and must not pass for a whole one.
		report, err := Run(t.Context(), client, Options{Progress: func(int) {}})
		if err != nil || len(report.Findings) != wantPods || (len(report.Gaps()) == 0) != (wantPods == 2) {
			t.Errorf("told to resume at %q: got %+v and %v", resumeAt, report, err)
		}
	}
}
