package mcp

import (
	"context"
	"log/slog"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// A Call is one request of an MCP client, as filters and handlers see it.
type Call struct {
	RequestInfo
	// Principal is who Auth found the caller to be. It is nil without Auth.
	Principal *Principal
	// Tool is the name of the tool that a handler is running as. It is empty in a filter,
	// and for a resource or a prompt.
	Tool string
}

func callOf(c *catalog.Caller, tool string) Call { return Call{c.Info(), c.Principal, tool} }

// CallFrom returns the MCP request that a handler is serving. Over plain HTTP there is none,
// and no header can make one.
func CallFrom(ctx context.Context) (Call, bool) {
	r := requestOf(ctx)
	if r == nil {
		return Call{}, false
	}
	return callOf(&r.Caller, pipeline.From(ctx).Tool), true
}

func requestOf(ctx context.Context) *catalog.Request {
	if x := pipeline.From(ctx); x != nil {
		r, _ := x.Call.(*catalog.Request)
		return r
	}
	return nil
}

// Progress tells the client how far a call has got. Done must rise from one report to the
// next, and total is 0 if it is not known. It does nothing over plain HTTP, or for a client
// that has not asked for progress.
func Progress(ctx context.Context, done, total float64, message string) {
	if r := requestOf(ctx); r != nil {
		r.Progress(done, total, message)
	}
}

// Log sends the client a log message, if it takes that level: a session takes Info and above
// until it says otherwise, and a 2026-07-28 request only what it asks for. It does nothing over
// plain HTTP. That protocol deprecates these messages, so prefer [Progress].
func Log(ctx context.Context, level slog.Level, message string) {
	r := requestOf(ctx)
	switch {
	case r == nil:
	case level < slog.LevelInfo:
		r.Log("debug", message)
	case level < slog.LevelWarn:
		r.Log("info", message)
	case level < slog.LevelError:
		r.Log("warning", message)
	default:
		r.Log("error", message)
	}
}
