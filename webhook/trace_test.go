package webhook

import (
	"strings"
	"testing"
)

func TestALongTracestateIsNotQueued(t *testing.T) {
	f := newFixture(t)
	value := strings.Repeat("x", maxTracestate/2-3)
	for state, want := range map[string]int{"a=" + value + ",b=" + value: 2, "a=" + value + ",b=" + value + ",c=x": 0} {
		request := post("/validate", nil)
		request.Header.Set("Traceparent", "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01")
		request.Header.Set("Tracestate", state)
		if span := f.startSpan(request, "validate").SpanContext(); span.TraceState().Len() != want || !span.HasTraceID() {
			t.Errorf("%d bytes: the span has trace %s and %d members", len(state), span.TraceID(), span.TraceState().Len())
		}
	}
}
