package ai

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// Options configure the adapter. Only Provider is required.
type Options struct {
	// Provider is the model.
	Provider Provider
	// Instructions begin the system prompt of every run.
	Instructions string
	// ReuseMCP also gives the agent the routes that the app's MCP server has as tools, on the
	// same terms: their names, descriptions, input schemas and scopes, and its ToolFilter.
	ReuseMCP bool
	// Approve is asked before each call that is not read-only. Default: all are approved.
	Approve Approver

	// MaxSteps is how many times a run may ask the model. Default: 10.
	MaxSteps int
	// MaxTokens bounds each reply. Default: the provider's.
	MaxTokens int
	// MaxParallel is how many calls of one step run at once. Default: 8.
	MaxParallel int
	// ToolTimeout ends a call that works for longer. Default: no limit.
	ToolTimeout time.Duration
	// MaxResultBytes is the largest answer of a route that the model is shown. Default: 100 KiB.
	MaxResultBytes int
	// ForwardHeaders are copied from the request that starts a run to each call. A list replaces
	// the default: Authorization, Cookie, X-Request-Id, Traceparent and Tracestate, and with
	// ReuseMCP those that the MCP server forwards.
	ForwardHeaders []string

	// Memory keeps conversations. Default: [NewMemory] with its defaults.
	Memory Memory
	// Window is how many remembered messages the model is shown at most. Default: 40.
	Window int
	// User names the owner of a conversation, or returns "" if there is none. Default: the
	// subject of the request's principal.
	User func(context.Context) string
}

// An Approver says whether a call may run. If it says no, the model is told so and the run goes
// on; an error ends the run. It is asked about one call at a time, on the goroutine of the run,
// before any call of that step starts, and before the route has checked the arguments.
type Approver func(ctx context.Context, tool ToolDefinition, call ToolCall) (bool, error)

// complete fills in the defaults, and reports what is wrong.
func (o *Options) complete() error {
	o.MaxSteps, o.MaxParallel = cmp.Or(o.MaxSteps, 10), cmp.Or(o.MaxParallel, 8)
	o.MaxResultBytes, o.Window = cmp.Or(o.MaxResultBytes, 100<<10), cmp.Or(o.Window, 40)
	if o.Memory == nil {
		o.Memory = NewMemory(MemoryOptions{})
	}
	forwarded, err := toolmap.Forwarded(o.ForwardHeaders)
	o.ForwardHeaders = forwarded
	faults := []error{err}
	if o.Provider == nil {
		faults = append(faults, boot.Faultf("Provider is required").Fixf("take one from package openai or anthropic, or for a test from aitest"))
	}
	if min(o.MaxSteps, o.MaxTokens, o.MaxParallel, o.MaxResultBytes, o.Window) < 0 || o.ToolTimeout < 0 {
		faults = append(faults, boot.Faultf("MaxSteps, MaxTokens, MaxParallel, ToolTimeout, MaxResultBytes and Window cannot be negative"))
	}
	return errors.Join(faults...)
}
