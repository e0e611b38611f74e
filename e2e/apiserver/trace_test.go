package apiserver

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

func TestAReviewIsASpanOfTheAPIServersTrace(t *testing.T) {
	const sampled, unsampled, clientSpan = "4bf92f3577b34da6a3ce929d0e0e4736", "11111111111111111111111111111111", "00f067aa0ba902b7"
	exported := make(chan []byte, 100)
	sink := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		exported <- body
	}))
	defer sink.Close()

	dir := t.TempDir()
	binary, err := harness.Build(dir)
	harness.Must(t, err)
	command := exec.Command(binary, "serve")
	// Only shutting down can flush in time.
	command.Env = append(os.Environ(), "OTEL_EXPORTER_OTLP_ENDPOINT="+sink.URL, "OTEL_BSP_SCHEDULE_DELAY=3600000")
	stillpod, err := harness.Serve(dir, command)
	harness.Must(t, err)

	// The API server's own spans go to a port on which nothing listens.
	tracing := filepath.Join(dir, "tracing.yaml")
	harness.Must(t, os.WriteFile(tracing, []byte("apiVersion: apiserver.config.k8s.io/v1\nkind: TracingConfiguration\nendpoint: 127.0.0.1:1"), 0o600))
	cluster := harness.Cluster(t, "", "tracing-config-file="+tracing, "disable-admission-plugins=ServiceAccount")
	shipped, err := os.ReadFile(harness.Path("manifests/base/webhooks.yaml"))
	pod := webPod("web")
	pod.Namespace = "shop"
	harness.Must(t, errors.Join(err, cluster.Install(harness.Trial{Server: stillpod}, shipped), cluster.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "shop", Labels: map[string]string{profileLabel: "protect"}}}, pod)))
	swap := func(traceID, flags string) error {
		err := cluster.Client.CoreV1().RESTClient().Patch(types.StrategicMergePatchType).Namespace("shop").Resource("pods").Name("web").Param("dryRun", metav1.DryRunAll).
			SetHeader("Traceparent", "00-"+traceID+"-"+clientSpan+"-"+flags).Body([]byte(imageSwap)).Do(t.Context()).Error()
		if !apierrors.IsForbidden(err) {
			return fmt.Errorf("got %w, want Forbidden", err)
		}
		return nil
	}
	harness.Eventually(t, "the webhook", func() error { return swap(unsampled, "00") })
	harness.Must(t, errors.Join(swap(sampled, "01"), stillpod.Stop()))

	if len(exported) != 1 {
		t.Fatalf("there were %d exports", len(exported))
	}
	var export collector.ExportTraceServiceRequest
	body := <-exported
	harness.Must(t, proto.Unmarshal(body, &export))
	spans := export.ResourceSpans[0].ScopeSpans[0].Spans
	if parent := hex.EncodeToString(spans[0].ParentSpanId); len(spans) != 1 || hex.EncodeToString(spans[0].TraceId) != sampled || parent == "" || parent == clientSpan {
		t.Errorf("want one span, below one of the API server's own, got %v", spans)
	}
	got := map[string]string{}
	for _, attribute := range spans[0].Attributes {
		got[attribute.Key] = attribute.Value.GetStringValue()
		for _, entry := range attribute.Value.GetArrayValue().GetValues() {
			got[attribute.Key] += entry.GetStringValue()
		}
	}
	if fmt.Sprint(got) != "map[stillpod.decision:deny stillpod.guards:image stillpod.profile:protect]" || strings.Contains(string(body), "example.com") {
		t.Errorf("the span has %v", got)
	}
}
