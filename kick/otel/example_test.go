package otel_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/otel"
	"github.com/kickgo/kickgo/kick/routing"
)

type Shop struct{ log *slog.Logger }

func (s Shop) Routes() []routing.Route {
	return []routing.Route{routing.Get("/prices", s.Prices, mcp.Tool{Name: "prices", Description: "List the prices."})}
}

func (s Shop) Prices(ctx context.Context, _ routing.None) ([]int, error) {
	s.log.InfoContext(ctx, "listing prices", "count", 2)
	return []int{5, 20}, nil
}

var Store = kick.Module{Controllers: []kick.Mount{kick.Controller("/", func(log *slog.Logger) Shop { return Shop{log} })}}

func Example() {
	exporter := tracetest.NewInMemoryExporter()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter))
	app, err := kick.Bootstrap([]kick.Module{Store},
		kick.Hooks{Shutdown: provider.Shutdown}, // first, so that it stops last
		otel.Adapter(otel.Options{TracerProvider: provider}),
		mcp.Adapter(mcp.Options{Name: "shop", Path: "/mcp", Stateless: true}))
	if err != nil {
		log.Fatal(err)
	}
	r := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"prices"}}`))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Traceparent", "00-11111111111111111111111111111111-2222222222222222-01")
	app.ServeHTTP(httptest.NewRecorder(), r)
	for _, span := range exporter.GetSpans() {
		fmt.Println(span.SpanContext.TraceID(), span.Name)
	}
	// Output:
	// 11111111111111111111111111111111 GET /api/v1/prices
	// 11111111111111111111111111111111 tools/call prices
	// 11111111111111111111111111111111 POST /mcp
}
