// Package telemetry switches tracing on when the environment names a collector.
package telemetry

import (
	"os"
	"strings"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/otel"
)

// Adapters go first in an app's list, so that the last spans are sent after all else has stopped.
func Adapters(newExporter func() (sdktrace.SpanExporter, error)) ([]kick.Adapter, error) {
	endpoint := os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") + os.Getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
	if endpoint == "" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return nil, nil
	}
	exporter, err := newExporter()
	if err != nil {
		return nil, err
	}
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	return []kick.Adapter{
		kick.Hooks{Name: "tracing", Shutdown: provider.Shutdown},
		otel.Adapter(otel.Options{TracerProvider: provider}),
	}, nil
}
