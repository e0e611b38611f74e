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
		return `{"apiVersion": "v1", "kind": "PodList", "metadata": {"continue": "` + next + `"}, "items": [{}]}`
	}
	for resumeAt, wantPods := range map[string]int{"fresh": 2, "stale": 0, "": 0} {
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
		// Half a scan must not pass for a whole one.
		if report, err := Run(t.Context(), client, Options{Progress: func(int) {}}); report.Pods != wantPods || (err == nil) != (wantPods > 0) {
			t.Errorf("told to resume at %q: got %d pods and %v", resumeAt, report.Pods, err)
		}
	}
}
