package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// A TraceContext is the members of a message's _meta that continue a trace, as JSON.
type TraceContext struct{ Parent, State, Baggage []byte }

// observation is the span of a request. It stays open while the request goes to fetch its session.
type observation struct {
	trace *pipeline.Trace
	end   func(pipeline.Outcome)
}

// observe is serve, inside a span.
func (c *Catalog) observe(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	missing := c.Find(r)
	if r.observed == nil {
		r.observed = &observation{}
		r.observed.trace, r.observed.end = c.Observer.Operation(r.operation())
	}
	if missing != nil {
		r.observed.end(pipeline.Outcome{Code: missing.Code})
		return dst, missing
	}
	dst, err := c.serve(r.observed.trace.In(ctx), r, dst)
	outcome := pipeline.Outcome{ToolError: r.failed, Cancelled: errors.Is(ctx.Err(), context.Canceled)}
	if refusal, ok := errors.AsType[*Error](err); ok {
		outcome.Code = refusal.Code
	}
	if outcome.Cancelled || !errors.Is(err, ErrNeedsSession) {
		r.observed.end(outcome)
	}
	return dst, err
}

func (r *Request) operation() pipeline.Operation {
	op := pipeline.Operation{Method: r.Method, Stdio: r.Trace == nil, Client: r.Client, Transport: r.Trace, Meta: map[string]string{}}
	meta := cmp.Or(r.Meta, &TraceContext{})
	for name, raw := range map[string][]byte{"traceparent": meta.Parent, "tracestate": meta.State, "baggage": meta.Baggage} {
		if text := ""; raw != nil && jsonx.Unmarshal(raw, &text) == nil {
			op.Meta[name] = text
		}
	}
	if version := r.Header.Get("Mcp-Protocol-Version"); r.Modern {
		op.Version = ModernVersion
	} else if slices.Contains(LegacyVersions, version) {
		op.Version = version
	}
	switch {
	case r.item == nil: // a list, or a name that the caller made up
	case r.Kind == Tool:
		op.Tool = r.item.Key
	case r.Kind == Prompt:
		op.Prompt = r.item.Key
	default:
		op.URI = r.Name
	}
	return op
}
