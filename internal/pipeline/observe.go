package pipeline

import "context"

// An Observer traces and measures an app. Without one, none of this runs.
type Observer interface {
	// Request is told that x begins, and may give it a Trace. It returns what to call with the
	// status at the end, or nil. Whole is false for a response that was cut short.
	Request(x *Exchange) (end func(status int, whole bool))
	// Operation is told that an MCP request begins. The trace is for the requests that it makes.
	Operation(Operation) (trace *Trace, end func(Outcome))
}

// A Trace is a span, as the pipeline carries it.
type Trace struct {
	// Values holds the span and its baggage, and nothing else.
	Values context.Context
	// ID is the trace's id for the log, or "".
	ID string
}

// In returns ctx with the values of t.
func (t *Trace) In(ctx context.Context) context.Context { return traced{ctx, t} }

type traced struct {
	context.Context
	trace *Trace
}

func (t traced) Value(key any) any {
	if v := t.trace.Values.Value(key); v != nil {
		return v
	}
	return t.Context.Value(key)
}

// An Operation is one MCP request. Only URI and Meta hold what a caller made up.
type Operation struct {
	Method       string
	Tool, Prompt string // if it names one that exists
	URI          string // of a resource that exists
	Version      string // of the protocol, if known
	Stdio        bool
	Client       Client
	Transport    *Trace            // of the HTTP request that brought it, or nil
	Meta         map[string]string // its trace context
}

// An Outcome is how an Operation ended. The zero Outcome is success.
type Outcome struct {
	Code      int // of a JSON-RPC error
	ToolError bool
	Cancelled bool
}
