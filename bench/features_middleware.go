package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"time"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/otel"
)

// middlewareCases are the cost of kick/middleware with every piece on, and of kick/otel.
func middlewareCases() []benchCase {
	const page = "https://app.example.com"
	plenty := middleware.Rate{Requests: 1 << 30, Per: time.Second}
	protected := func() kick.Adapter {
		return middleware.Adapter(middleware.Options{
			CORS: middleware.CORSPolicy{Origins: []string{page}}, Compression: &middleware.Compress{},
			RateLimit: middleware.Limits{PerAddress: plenty, PerCaller: plenty}, Timeout: time.Minute,
		})
	}
	observed := func() kick.Adapter {
		return otel.Adapter(otel.Options{
			TracerProvider: sdktrace.NewTracerProvider(), MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader())),
		})
	}
	on := func(name string, adapter func() kick.Adapter, r request) benchCase {
		build := func() (http.Handler, error) {
			return boot(moduleOf(featureRoutes()...), mcp.Adapter(mcp.Options{Name: "bench", Path: endpoint}), adapter())
		}
		return benchCase{name: name, contenders: []contender{inProcess(kickName, build, r)}}
	}
	arguments, task := encode(newTask), create(newTask)
	post, small := httpRequest(http.MethodPost, "/tasks", arguments, http.StatusOK, equals(task)), call("create_task", arguments, returns(task))
	large := httpRequest(http.MethodGet, "/pages/1000", "", http.StatusOK, gunzipped(equals(manyTasks)))
	return []benchCase{
		on("middleware, small POST", protected, post.with("Origin", page)),
		on("middleware, small call", protected, small),
		on("middleware, 1,000 items as gzip", protected, large.with("Accept-Encoding", "gzip")),
		on("telemetry, small POST", observed, post),
		on("telemetry, small call", observed, small),
	}
}

func gunzipped(check func([]byte) error) func([]byte) error {
	return func(answer []byte) error {
		r, err := gzip.NewReader(bytes.NewReader(answer))
		if err != nil {
			return err
		}
		plain, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		return check(plain)
	}
}
