package main

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.uber.org/zap"
)

const traceFlushTime = 3 * time.Second

// startTracing returns no tracer unless the environment asks for one. A fault in tracing is
// logged, and never stops the server.
func startTracing(ctx context.Context, logger *zap.Logger) (tracer trace.Tracer, stop func()) {
	asked := slices.ContainsFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "OTEL_EXPORTER_OTLP_") && !strings.HasSuffix(variable, "=")
	})
	if !asked || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") || os.Getenv("OTEL_TRACES_EXPORTER") == "none" {
		return nil, func() {}
	}
	if cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL"), os.Getenv("OTEL_EXPORTER_OTLP_PROTOCOL")) == "grpc" {
		logger.Warn("tracing is off, because it speaks OTLP over HTTP and not over gRPC")
		return nil, func() {}
	}
	report := func(err error) {
		if err != nil {
			logger.Warn("tracing", zap.Error(err))
		}
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(report))
	exporter, err := otlptracehttp.New(ctx)
	if report(err); err != nil {
		return nil, func() {}
	}
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "stillpod")), resource.WithFromEnv())
	report(err)

	// The SDK follows the parent's sampling, and its queue drops spans where it would have to wait.
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter), sdktrace.WithResource(service))
	return provider.Tracer("github.com/stillpod/stillpod/webhook"), func() {
		flushing, cancel := context.WithTimeout(context.WithoutCancel(ctx), traceFlushTime)
		defer cancel()
		report(provider.Shutdown(flushing))
	}
}
