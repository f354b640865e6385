// Package otel traces and measures an app with OpenTelemetry, under the semantic conventions
// for HTTP and for MCP.
//
// One trace runs from the client's traceparent, in a header or in an MCP message's _meta,
// through the tool call to the route, and on through Fetch. A handler's context holds its span,
// and log lines get its trace_id. The providers and their exporters are the app's to set up.
package otel

import (
	"context"
	"errors"
	"sync"

	global "go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/baggage"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0" // the last that has the names for MCP
	"go.opentelemetry.io/otel/semconv/v1.41.0/httpconv"
	"go.opentelemetry.io/otel/semconv/v1.41.0/mcpconv"
	"go.opentelemetry.io/otel/trace"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options say where telemetry goes. The zero value uses OpenTelemetry's global providers.
type Options struct {
	// TracerProvider makes the spans. Default: the global one.
	TracerProvider trace.TracerProvider
	// MeterProvider makes the metrics. Default: the global one.
	MeterProvider metric.MeterProvider
	// Propagator reads a caller's trace context. Default: W3C Trace Context and Baggage.
	Propagator propagation.TextMapPropagator
	// Skip picks routes that get no span and no HTTP metrics. Default: routing.SkipMiddleware,
	// which health checks and OAuth metadata have.
	Skip routing.Test
}

// Adapter returns the adapter that observes an app.
func Adapter(options Options) kick.Adapter {
	return adapter(boot.Caller(), func(*inject.Container) (Options, error) { return options, nil })
}

// AdapterFrom is like [Adapter], with options from a constructor whose parameters come from
// the container. It returns Options, with or without an error.
func AdapterFrom(constructor any) kick.Adapter {
	site := boot.Caller()
	return adapter(site, inject.Maker[Options](site, constructor))
}

type observer struct {
	Options
	tracer     trace.Tracer
	requests   httpconv.ServerRequestDuration
	active     httpconv.ServerActiveRequests
	operations mcpconv.ServerOperationDuration
	skipped    sync.Map // of *pipeline.Route
}

func adapter(site boot.Site, optionsFrom func(*inject.Container) (Options, error)) kick.Adapter {
	return kick.Hooks{Name: "otel", OnRouteMount: func(h *kick.Host, m kick.Mounted) error {
		for _, route := range m.Routes {
			r := pipeline.Handle(route).Route()
			o, installed := r.Engine.Observer.(*observer)
			if !installed {
				options, err := optionsFrom((*inject.Container)(h.Container()))
				o = &observer{Options: options}
				r.Engine.Observer = o
				if err := errors.Join(err, site.Within("otel.Options", o.complete())); err != nil {
					return err
				}
			}
			if o.Skip.Match(route) {
				o.skipped.Store(r, true)
			}
		}
		return nil
	}}
}

func (o *observer) complete() error {
	const scope = "github.com/kickgo/kickgo/kick/otel"
	if o.TracerProvider == nil {
		o.TracerProvider = global.GetTracerProvider()
	}
	if o.MeterProvider == nil {
		o.MeterProvider = global.GetMeterProvider()
	}
	if o.Propagator == nil {
		o.Propagator = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, propagation.Baggage{})
	}
	if o.Skip == nil {
		o.Skip = routing.SkipMiddleware
	}
	o.tracer = o.TracerProvider.Tracer(scope, trace.WithSchemaURL(semconv.SchemaURL))
	meter := o.MeterProvider.Meter(scope, metric.WithSchemaURL(semconv.SchemaURL))
	var faults [3]error
	o.requests, faults[0] = httpconv.NewServerRequestDuration(meter,
		metric.WithExplicitBucketBoundaries(0.005, 0.01, 0.025, 0.05, 0.075, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10))
	o.active, faults[1] = httpconv.NewServerActiveRequests(meter)
	o.operations, faults[2] = mcpconv.NewServerOperationDuration(meter,
		metric.WithExplicitBucketBoundaries(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300))
	return errors.Join(faults[:]...)
}

// only returns a context with the span and the baggage of ctx, and nothing else of it.
func only(ctx context.Context) context.Context {
	values := trace.ContextWithSpan(context.Background(), trace.SpanFromContext(ctx))
	if bag := baggage.FromContext(ctx); bag.Len() > 0 {
		return baggage.ContextWithBaggage(values, bag)
	}
	return values
}

func traceOf(values context.Context) *pipeline.Trace {
	t := &pipeline.Trace{Values: values}
	if span := trace.SpanContextFromContext(values); span.IsValid() {
		t.ID = span.TraceID().String()
	}
	return t
}
