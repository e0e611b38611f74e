package main

import (
	"fmt"
	"strings"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func TestTracingFollowsItsVariables(t *testing.T) {
	const token = "hunter2"
	for _, test := range []struct {
		variable string
		on       bool
		warning  string
	}{
		{"OTEL_TRACES_EXPORTER=OTLP", true, ""},
		{"OTEL_TRACES_EXPORTER=NONE", false, ""},
		{"OTEL_SDK_DISABLED=True", false, ""},
		{"OTEL_TRACES_EXPORTER=console", false, "choose from otlp, none"},
		{"OTEL_TRACES_EXPORTER=console, otlp", true, "only otlp"},
		{"OTEL_EXPORTER_OTLP_PROTOCOL=http/json", false, "http/protobuf"},
		{"OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=GRPC", false, "http/protobuf"},
		{"OTEL_EXPORTER_OTLP_HEADERS=Authorization: Bearer " + token, true, "malformed"},
		{"OTEL_EXPORTER_OTLP_HEADERS=Authorization=" + token + "%zz", true, "malformed"},
		{"OTEL_EXPORTER_OTLP_TRACES_HEADERS=Bearer " + token + "=", true, "malformed"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			name, value, _ := strings.Cut(test.variable, "=")
			t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:1")
			t.Setenv(name, value)
			core, logs := observer.New(zap.DebugLevel)
			tracer, stop := startTracing(t.Context(), zap.New(core))
			stop()
			logged := fmt.Sprint(logs.All())
			if (tracer != nil) != test.on || (logs.Len() > 0) != (test.warning != "") || !strings.Contains(logged, test.warning) || strings.Contains(logged, token) {
				t.Errorf("tracing is on: %t, and the log has %s", tracer != nil, logged)
			}
		})
	}
}
