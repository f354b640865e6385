package main

import (
	"context"
	"fmt"
	"time"

	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/otel"
	"github.com/kickgo/kickgo/kick/routing"
)

// amongTools is a small order, to an app that has n tools.
func amongTools(n int) work {
	w := ordering(3)
	for i := 1; i < n; i++ {
		name := fmt.Sprint("order_", i)
		w.routes = append(w.routes, routing.Post("/"+name, placeOrder, mcp.Tool{Name: name, Description: tool.Description}))
	}
	return w
}

// withContributors is a small order, in a request with n values that are finished as a transaction is.
func withContributors(n int) work {
	w := ordering(3)
	for i := range n {
		begin := routing.Contribute(routing.NewKey[int](fmt.Sprint("value", i)), returning(i))
		w.module.Options = append(w.module.Options, begin.Finish(func(context.Context, int, error) error { return nil }))
	}
	return w
}

// plenty is a rate limit that is counted and never reached.
var plenty = middleware.Rate{Requests: 1 << 30, Per: time.Minute}

func withMiddleware(lines int) work {
	return ordering(lines).with(middleware.Adapter(middleware.Options{
		CORS: middleware.CORSPolicy{Origins: []string{"https://shop.example.com"}}, Compression: &middleware.Compress{},
		RateLimit: middleware.Limits{PerAddress: plenty, PerCaller: plenty}, Timeout: time.Minute,
	}))
}

func withTelemetry(lines int) work {
	return ordering(lines).with(otel.Adapter(otel.Options{
		TracerProvider: sdktrace.NewTracerProvider(), MeterProvider: sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader())),
	}))
}

// withConsole is in development mode, the only one in which the console records.
func withConsole(lines int) work {
	w := ordering(lines).with(console.Adapter(console.Options{}))
	w.env = []string{"KICK_ENV", "development"}
	return w
}

func withTimeout(lines int) work {
	return ordering(lines).with(middleware.Adapter(middleware.Options{Timeout: time.Minute}))
}

func withToolTimeout(lines int) work {
	w := ordering(lines)
	w.options.ToolTimeout = time.Minute
	return w
}

func (w work) with(adapter kick.Adapter) work {
	w.adapters = append(w.adapters, adapter)
	return w
}
