package otel

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/kickgo/kickgo/internal/pipeline"
)

var knownMethods = []string{
	http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
	http.MethodHead, http.MethodOptions, http.MethodConnect, http.MethodTrace, "QUERY",
}

// Request gives x a span. Only a request from outside is measured, so that a call counts once.
func (o *observer) Request(x *pipeline.Exchange) func(status int, whole bool) {
	r, parent := x.Request, only(x.Context)
	if !trace.SpanContextFromContext(parent).IsValid() {
		parent = o.Propagator.Extract(parent, propagation.HeaderCarrier(r.Header))
	}
	if _, skip := o.skipped.Load(x.Route); skip {
		x.Trace = traceOf(parent)
		return nil
	}

	method, name := r.Method, r.Method
	if method != x.Route.Method && !slices.Contains(knownMethods, method) {
		method, name = "_OTHER", "HTTP"
	}
	// Bounded holds only what no caller can make up.
	bounded := append(make([]attribute.KeyValue, 0, 6), semconv.HTTPRequestMethodKey.String(method), semconv.URLScheme(x.Client.Scheme))
	inFlight := attribute.NewSet(slices.Clone(bounded)...)
	if x.Route.Path != "" {
		name, bounded = name+" "+x.Route.Path, append(bounded, semconv.HTTPRoute(x.Route.Path))
	}
	kind, outside := trace.SpanKindInternal, x.Call == nil && x.Parent() == nil
	if outside {
		kind, bounded = trace.SpanKindServer, append(bounded, semconv.NetworkProtocolVersion(versionOf(r)))
	}

	began := time.Now()
	values, span := o.tracer.Start(parent, name, trace.WithSpanKind(kind), trace.WithAttributes(bounded...))
	if x.Trace = traceOf(values); span.IsRecording() {
		span.SetAttributes(details(x, method)...)
	}
	if outside {
		o.active.AddSet(values, 1, inFlight)
	}
	return func(status int, whole bool) {
		result := []attribute.KeyValue{semconv.HTTPResponseStatusCode(status)}
		if status >= http.StatusInternalServerError {
			result = append(result, semconv.ErrorTypeKey.String(strconv.Itoa(status)))
		} else if !whole && x.Err() == nil {
			result = append(result, semconv.ErrorTypeKey.String("incomplete_response"))
		}
		if span.SetAttributes(result...); len(result) > 1 {
			span.SetStatus(codes.Error, "") // the error's text is in the log, under the trace's id
		}
		if span.End(); outside {
			o.active.AddSet(values, -1, inFlight)
			o.requests.RecordSet(values, time.Since(began).Seconds(), attribute.NewSet(append(bounded, result...)...))
		}
	}
}

// details leaves out the query and the headers, where credentials travel.
func details(x *pipeline.Exchange, method string) []attribute.KeyValue {
	r := x.Request
	all := append(make([]attribute.KeyValue, 0, 6), semconv.URLPath(clip(x.Secrets().Redact(r.URL.EscapedPath()))), semconv.ServerAddress(clip(x.Client.Hostname())))
	if method != r.Method {
		all = append(all, semconv.HTTPRequestMethodOriginal(clip(r.Method)))
	}
	if port, err := strconv.ParseUint(x.Client.Host[strings.LastIndexByte(x.Client.Host, ':')+1:], 10, 16); err == nil {
		all = append(all, semconv.ServerPort(int(port)))
	}
	if x.Client.Addr.IsValid() {
		all = append(all, semconv.ClientAddress(x.Client.Addr.String()))
	}
	if agent := r.UserAgent(); agent != "" {
		all = append(all, semconv.UserAgentOriginal(clip(agent)))
	}
	return all
}

func versionOf(r *http.Request) string {
	switch {
	case r.ProtoMajor > 1:
		return strconv.Itoa(r.ProtoMajor)
	case r.ProtoMajor == 1 && r.ProtoMinor == 0:
		return "1.0"
	}
	return "1.1"
}

// clip makes a caller's text fit to export: one invalid byte can cost a whole batch of spans.
func clip(text string) string {
	const longest = 1024
	return strings.ToValidUTF8(text[:min(len(text), longest)], "\uFFFD")
}
