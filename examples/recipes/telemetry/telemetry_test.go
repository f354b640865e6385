package telemetry_test

import (
	"context"
	"slices"
	"testing"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/kickgo/kickgo/examples/recipes/fromecho"
	"github.com/kickgo/kickgo/examples/recipes/telemetry"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

// A collector keeps its spans past shutdown.
type collector struct{ *tracetest.InMemoryExporter }

func (collector) Shutdown(context.Context) error { return nil }

func TestTheEnvironmentSwitchesTracingOn(t *testing.T) {
	for _, c := range []struct {
		endpoint, disabled string
		traced             bool
	}{{"", "", false}, {"http://collector.test", "", true}, {"http://collector.test", "TRUE", false}} {
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", c.endpoint)
		t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "")
		t.Setenv("OTEL_SDK_DISABLED", c.disabled)
		t.Setenv("OTEL_SERVICE_NAME", "library")
		exporter := collector{tracetest.NewInMemoryExporter()}
		adapters, err := telemetry.Adapters(func() (sdktrace.SpanExporter, error) { return exporter, nil })
		if err != nil {
			t.Fatal(err)
		}
		app := kicktest.New(t, []kick.Module{fromecho.Module}, append(adapters, mcp.Adapter(mcp.Options{Name: "library"}))...)
		app.MCP(kicktest.Modern).Do("get_book", `{"id":1}`)
		if err := app.Shutdown(t.Context()); err != nil {
			t.Fatal(err)
		}
		traced := slices.ContainsFunc(exporter.GetSpans(), func(span tracetest.SpanStub) bool {
			service, _ := span.Resource.Set().Value("service.name")
			return span.Name == "tools/call get_book" && service.AsString() == "library"
		})
		if traced != c.traced {
			t.Errorf("%+v: traced is %t", c, traced)
		}
	}
}
