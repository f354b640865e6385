package otel_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.opentelemetry.io/otel/attribute"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/otel"
	"github.com/kickgo/kickgo/kick/routing"
)

const (
	traceID     = "11111111111111111111111111111111"
	traceparent = "00-" + traceID + "-2222222222222222-01"
	token       = "ada-secret-token"
)

type routes struct{ log *slog.Logger }

func (r routes) Routes() []routing.Route {
	tool := func(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "A tool."} }
	return []routing.Route{
		routing.Get("/outer", func(ctx context.Context, _ routing.None) ([]string, error) {
			return mcp.FetchJSON[[]string](ctx, "GET", "/inner", nil)
		}, tool("outer")),
		routing.Get("/inner", func(ctx context.Context, _ routing.None) ([]string, error) {
			r.log.With("early", token).WithGroup("db").InfoContext(ctx, "saw "+token, "header", routing.Request(ctx).Header)
			return []string{trace.SpanContextFromContext(ctx).TraceID().String()}, nil
		}),
		routing.Get("/fail", func(context.Context, routing.None) (string, error) { return "", errors.New("refused " + token) }, tool("fail")),
		routing.Post("/ask", func(ctx context.Context, _ routing.None) (string, error) {
			_, err := mcp.Elicit[struct {
				Sure bool `json:"sure"`
			}](ctx, "sure", "Sure?")
			return "done", err
		}, tool("ask")),
	}
}

var modules = []kick.Module{{
	Providers:   []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{token: {Subject: "ada"}}))},
	Global:      []routing.Option{auth.Guard()},
	Controllers: []kick.Mount{kick.Controller("/", func(log *slog.Logger) routes { return routes{log} }).Prefix(kick.NoPrefix).Version(kick.NoVersion)},
}}

func endpoint() kick.Adapter {
	return mcp.Adapter(mcp.Options{Name: "test", Path: "/mcp", Auth: &mcp.Auth{}})
}

type observed struct {
	*kicktest.App
	spans   *tracetest.SpanRecorder
	metrics *sdkmetric.ManualReader
	log     *testapp.Log
}

func start(t *testing.T, traced bool) observed {
	t.Helper()
	o := observed{spans: tracetest.NewSpanRecorder(), metrics: sdkmetric.NewManualReader(), log: &testapp.Log{}}
	adapters := []kick.Adapter{endpoint()}
	if traced {
		adapters = append(adapters, otel.Adapter(otel.Options{
			TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(o.spans)), MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(o.metrics)),
		}))
	}
	o.App = kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.NewJSONHandler(o.log, nil))}, modules, adapters...).As(token)
	return o
}

// ancestry names the spans from the given one up to the client's.
func (o observed) ancestry(name string) string {
	var names []string
	spans := o.spans.Started()
	var next trace.SpanID
	for _, s := range slices.Backward(spans) {
		if s.SpanContext().TraceID().String() == traceID && (names == nil && s.Name() == name || s.SpanContext().SpanID() == next) {
			names, next = append(names, s.Name()), s.Parent().SpanID()
		}
	}
	return strings.Join(append(names, next.String()), " < ")
}

// series lists each histogram's series, with its count.
func (o observed) series(t *testing.T) (text string) {
	t.Helper()
	var data metricdata.ResourceMetrics
	if err := o.metrics.Collect(t.Context(), &data); err != nil {
		t.Fatal(err)
	}
	for _, m := range data.ScopeMetrics[0].Metrics {
		histogram, _ := m.Data.(metricdata.Histogram[float64])
		for _, point := range histogram.DataPoints {
			text += fmt.Sprintf("%s %s count=%d\n", m.Name, point.Attributes.Encoded(attribute.DefaultEncoder()), point.Count)
		}
	}
	return text
}

// hasLine fails unless one line of text holds all of parts.
func hasLine(t *testing.T, text string, parts ...string) {
	t.Helper()
	for line := range strings.Lines(text) {
		all := true
		for _, part := range parts {
			all = all && strings.Contains(line, part)
		}
		if all {
			return
		}
	}
	t.Errorf("no line has %q in:\n%s", parts, text)
}

func TestOneTraceRunsFromTheClientThroughFetch(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		o := start(t, true)
		hasLine(t, o.WithHeader("Traceparent", traceparent).MCP(era).Do("outer", nil).Text, traceID)
		hasLine(t, o.ancestry("GET /inner"), "GET /inner < GET /outer < tools/call outer < POST /mcp < 2222222222222222")

		o = start(t, true)
		if _, err := o.MCP(era).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "outer", Meta: sdk.Meta{"traceparent": traceparent}}); err != nil {
			t.Fatal(err)
		}
		hasLine(t, o.ancestry("GET /inner"), "GET /inner < GET /outer < tools/call outer < 2222222222222222")
		hasLine(t, o.log.String(), `"msg":"saw`, `"trace_id":"`+traceID)
	})
}

func TestMetricsCountACallOnceUnderNamesThatExist(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		o := start(t, true)
		client := o.MCP(era, kicktest.Answering(func(string) (any, error) { return map[string]bool{"sure": true}, nil }))
		client.Do("outer", nil)
		client.Do("fail", nil)
		client.Do("ask", nil)
		_, _ = client.SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "madeup"})
		o.Do("MADEUP", "/madeup", nil)
		o.Do("GET", "/fail?madeup", nil)

		series := o.series(t)
		hasLine(t, series, "mcp.server.operation.duration", "gen_ai.tool.name=outer", "mcp.protocol.version="+string(era), "network.transport=tcp", "count=1")
		hasLine(t, series, "gen_ai.tool.name=fail", "error.type=tool_error", "count=1")
		hasLine(t, series, "gen_ai.tool.name=ask", map[kicktest.Era]string{kicktest.Legacy: "count=1", kicktest.Modern: "count=2"}[era])
		hasLine(t, series, "mcp.method.name=tools/call", "rpc.response.status_code=-32602", "count=1")
		hasLine(t, series, "http.server.request.duration", "http.route=/fail", "error.type=500", "count=1")
		hasLine(t, series, "http.request.method=_OTHER", "http.response.status_code=404")
		expect.Lacks(t, series, "madeup", "MADEUP", "/outer", "/inner")
	})
}

func TestLogsNameTheCallAndHoldNoCredentialWithoutTheAdapter(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		o := start(t, false)
		client := o.WithHeader("X-Request-Id", "r1").WithHeader("Cookie", "session=0123456789abcdefgh").MCP(era)
		client.Do("outer", nil)
		client.Do("fail", nil)
		log := o.log.String()
		hasLine(t, log, `"msg":"saw [redacted]","request_id":"r1","tool":"outer","subject":"ada"`, `"db":{"header":`)
		hasLine(t, log, `"msg":"request"`, `"route":"/outer"`, `"request_id":"r1","tool":"outer","subject":"ada"`)
		hasLine(t, log, `"msg":"request failed"`, `"tool":"fail","subject":"ada"`, "refused [redacted]")
		expect.Lacks(t, log, token, "0123456789abcdefgh")
	})
}

type failingVerifier struct{}

func (failingVerifier) Verify(_ context.Context, credential string, _ auth.RequestInfo) (*auth.Principal, error) {
	return nil, errors.New("cannot check " + credential)
}

func TestAVerifiersErrorIsLoggedWithoutTheCredential(t *testing.T) {
	t.Parallel()
	log := &testapp.Log{}
	config := kick.Config{Logger: slog.New(slog.NewJSONHandler(log, nil)), Overrides: []di.Provider{di.Value[auth.Verifier](failingVerifier{})}}
	app := kicktest.NewWith(t, config, modules, endpoint()).As(token)
	app.Do("GET", "/inner", nil)
	app.Do("POST", "/mcp", "{}")
	hasLine(t, log.String(), "request failed", "cannot check [redacted]")
	hasLine(t, log.String(), "MCP endpoint", "cannot check [redacted]")
	expect.Lacks(t, log.String(), token)
}

// TestMain lets the test binary be a server on stdio.
func TestMain(m *testing.M) {
	if os.Getenv("KICK_MCP_STDIO") == "" {
		os.Exit(m.Run())
	}
	app, err := kick.Bootstrap(modules, endpoint(), otel.Adapter(otel.Options{TracerProvider: sdktrace.NewTracerProvider()}), middleware.Adapter(middleware.Options{
		Hosts: []string{"api.example.com"}, RateLimit: middleware.Limits{PerCaller: middleware.Rate{Requests: 1, Per: time.Hour}},
	}))
	if err != nil || app.Run(context.Background()) != nil {
		os.Exit(1)
	}
}

func TestTracesAndLimitsHoldOverStdio(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		server := exec.Command(os.Args[0]) //nolint:gosec // this test's own binary
		server.Env = append(os.Environ(), "KICK_MCP_STDIO=1", "KICK_MCP_TOKEN="+token)
		client, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).
			Connect(t.Context(), &sdk.CommandTransport{Command: server}, &sdk.ClientSessionOptions{ProtocolVersion: string(era)})
		if err != nil {
			t.Fatal(err)
		}
		defer client.Close()
		for _, want := range []string{traceID, "rate_limited"} {
			result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "outer", Meta: sdk.Meta{"traceparent": traceparent}})
			if err != nil {
				t.Fatal(err)
			}
			hasLine(t, result.Content[0].(*sdk.TextContent).Text, want)
		}
	})
}

func TestOptionsCanComeFromTheContainer(t *testing.T) {
	t.Parallel()
	spans := tracetest.NewSpanRecorder()
	tracing := kick.Module{Providers: []di.Provider{di.Value(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)))}}
	adapter := otel.AdapterFrom(func(provider *sdktrace.TracerProvider) otel.Options { return otel.Options{TracerProvider: provider} })
	kicktest.New(t, append([]kick.Module{tracing}, modules...), adapter).As(token).Do("GET", "/inner", nil)
	if started := spans.Started(); len(started) != 1 || started[0].Name() != "GET /inner" {
		t.Errorf("the container's provider started %v", started)
	}

	if _, err := kick.Bootstrap(modules, adapter); err == nil || !strings.Contains(err.Error(), "TracerProvider, which no module provides") {
		t.Errorf("without a provider, boot gave %v", err)
	}
}
