package otel

import (
	"context"
	"strconv"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/kickgo/kickgo/internal/pipeline"
)

// Operation gives an MCP request a span. Its parent is the one in the message if there is one,
// and the HTTP request that brought it is then a link.
func (o *observer) Operation(op pipeline.Operation) (*pipeline.Trace, func(pipeline.Outcome)) {
	transport := context.Background()
	if op.Transport != nil {
		transport = op.Transport.Values
	}
	parent := o.Propagator.Extract(transport, propagation.MapCarrier(op.Meta))
	name, bounded := describe(op)
	options := []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(bounded...)}
	if carrier := trace.SpanContextFromContext(transport); carrier.IsValid() && !carrier.Equal(trace.SpanContextFromContext(parent)) {
		options = append(options, trace.WithLinks(trace.Link{SpanContext: carrier}))
	}

	began := time.Now()
	values, span := o.tracer.Start(parent, name, options...)
	if op.URI != "" {
		span.SetAttributes(semconv.McpResourceURI(clip(op.URI)))
	}
	if !op.Stdio && op.Client.Addr.IsValid() && span.IsRecording() {
		span.SetAttributes(semconv.ClientAddress(op.Client.Addr.String()))
	}
	return traceOf(values), func(outcome pipeline.Outcome) {
		failure := failureOf(outcome)
		if span.SetAttributes(failure...); failure != nil {
			span.SetStatus(codes.Error, "")
		}
		span.End()
		o.operations.RecordSet(values, time.Since(began).Seconds(), attribute.NewSet(append(bounded, failure...)...))
	}
}

// describe returns the name of a span, and the attributes that no caller can make up.
func describe(op pipeline.Operation) (name string, bounded []attribute.KeyValue) {
	name, bounded = op.Method, append(make([]attribute.KeyValue, 0, 8), semconv.McpMethodNameKey.String(op.Method))
	if op.Tool != "" {
		name, bounded = name+" "+op.Tool, append(bounded, semconv.GenAIToolName(op.Tool), semconv.GenAIOperationNameExecuteTool)
	}
	if op.Prompt != "" {
		name, bounded = name+" "+op.Prompt, append(bounded, semconv.GenAIPromptName(op.Prompt))
	}
	if op.Version != "" {
		bounded = append(bounded, semconv.McpProtocolVersion(op.Version))
	}
	if op.Stdio {
		return name, append(bounded, semconv.NetworkTransportPipe)
	}
	return name, append(bounded, semconv.NetworkTransportTCP, semconv.NetworkProtocolName("http"))
}

func failureOf(outcome pipeline.Outcome) []attribute.KeyValue {
	switch code := strconv.Itoa(outcome.Code); {
	case outcome.Cancelled:
		return []attribute.KeyValue{semconv.ErrorTypeKey.String("cancelled")}
	case outcome.Code != 0:
		return []attribute.KeyValue{semconv.ErrorTypeKey.String(code), semconv.RPCResponseStatusCode(code)}
	case outcome.ToolError:
		return []attribute.KeyValue{semconv.ErrorTypeKey.String("tool_error")}
	}
	return nil
}
