package pipeline

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/labstack/echo/v4"
)

// WithRequests returns a logger that, given a request's context, says which request a line
// belongs to and takes that request's credentials out of it.
func WithRequests(logger *slog.Logger) *slog.Logger {
	base := baseOf(logger)
	return slog.New(&requestHandler{base: base, next: base})
}

func baseOf(logger *slog.Logger) slog.Handler {
	if ours, ok := logger.Handler().(*requestHandler); ok {
		return ours.next
	}
	return logger.Handler()
}

type requestHandler struct {
	base  slog.Handler
	steps []logStep    // what With and WithGroup have added to it
	next  slog.Handler // base after those
}

type logStep struct {
	group string
	attrs []slog.Attr
}

func (s logStep) onto(h slog.Handler, hide Secrets) slog.Handler {
	if s.group != "" {
		return h.WithGroup(s.group)
	}
	attrs, _ := hide.attrs(s.attrs)
	return h.WithAttrs(slices.Clone(attrs)) // a handler owns what it is given
}

func (h *requestHandler) with(s logStep) slog.Handler {
	return &requestHandler{h.base, append(slices.Clip(h.steps), s), s.onto(h.next, nil)}
}

func (h *requestHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return h.with(logStep{attrs: attrs})
}

func (h *requestHandler) WithGroup(name string) slog.Handler { return h.with(logStep{group: name}) }

func (h *requestHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return h.next.Enabled(ctx, level)
}

func (h *requestHandler) Handle(ctx context.Context, r slog.Record) error {
	x := From(ctx)
	if x == nil || x.Route == nil {
		return h.next.Handle(ctx, r)
	}
	own := make([]slog.Attr, 0, r.NumAttrs())
	r.Attrs(func(a slog.Attr) bool {
		own = append(own, a)
		return true
	})
	ids, hide := x.identity(make([]slog.Attr, 0, 4)), x.Secrets()
	grouped, leaks := false, false
	for _, s := range h.steps {
		_, found := hide.attrs(s.attrs)
		if grouped, leaks = grouped || s.group != "", leaks || found; !grouped {
			ids = without(ids, s.attrs)
		}
	}
	if !grouped {
		ids = without(ids, own)
	}
	next := h.next
	if grouped || leaks { // start again, so that the ids stay at the top level
		next, ids = h.base.WithAttrs(ids), nil
		for _, s := range h.steps {
			next = s.onto(next, hide)
		}
	}
	line := slog.NewRecord(r.Time, r.Level, hide.Redact(r.Message), r.PC)
	own, _ = hide.attrs(own)
	line.AddAttrs(own...)
	line.AddAttrs(ids...)
	return next.Handle(ctx, line)
}

// without drops the ids whose keys the writer of a line has used.
func without(ids, given []slog.Attr) []slog.Attr {
	return slices.DeleteFunc(ids, func(id slog.Attr) bool {
		return slices.ContainsFunc(given, func(a slog.Attr) bool { return a.Key == id.Key })
	})
}

// identity appends what says which request a line belongs to.
func (x *Exchange) identity(attrs []slog.Attr) []slog.Attr {
	attrs = append(attrs, slog.String("request_id", x.ID()))
	if x.Trace != nil && x.Trace.ID != "" {
		attrs = append(attrs, slog.String("trace_id", x.Trace.ID))
	}
	for at := x; at != nil; at = at.Parent() {
		if at.Tool != "" {
			attrs = append(attrs, slog.String("tool", at.Tool))
			break
		}
	}
	if subjectOf := x.Route.Engine.Subject; subjectOf != nil {
		if subject := subjectOf(x); subject != "" {
			attrs = append(attrs, slog.String("subject", subject))
		}
	}
	return attrs
}

// log leaves out the query and the headers, where credentials travel. It searches only the path
// for them, so that a caller cannot blank out their address by sending it as a token.
func (x *Exchange) log(response *echo.Response, took time.Duration) {
	attrs := append(make([]slog.Attr, 0, 11),
		slog.String("method", x.request.Method), slog.String("path", x.Secrets().Redact(x.request.URL.Path)), slog.String("route", x.Route.Path),
		slog.Int("status", response.Status), slog.Int64("bytes", response.Size), slog.Float64("ms", float64(took.Microseconds())/1000))
	if x.Client.Addr.IsValid() {
		attrs = append(attrs, slog.String("addr", x.Client.Addr.String()))
	}
	x.Route.Engine.plain.LogAttrs(x, slog.LevelInfo, "request", x.identity(attrs)...)
}
