package ai

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// A Provider speaks to one model. It is safe for concurrent use.
type Provider interface {
	// Generate asks for the model's next message, and changes nothing in req. A refusal or a
	// cut-off is a Reply. A failure of the service, or a stream that ends early, is a
	// *ProviderError, returned after whatever retries the provider makes. If ctx ends, the
	// error wraps ctx.Err().
	Generate(ctx context.Context, req *Request) (*Reply, error)
}

// A Request is everything that a model is given for one step.
type Request struct {
	// System holds the instructions, if there are any.
	System string
	// Messages start with one from the user, and end with one from the user or the tools.
	Messages []Message
	// Tools are what the model may call.
	Tools []ToolSpec
	// AnswerSchema, if set, is a JSON Schema, with an object at its root, for the text of a
	// message that calls no tool. It may have optional members and any keyword. The caller
	// validates the answer, so a provider may loosen what its service cannot enforce.
	AnswerSchema json.RawMessage
	// MaxTokens bounds the reply. Zero leaves that to the provider.
	MaxTokens int
	// OnText, if set, is given each piece of the reply's text as it arrives, in order, on the
	// goroutine that called Generate. The pieces add up to the message's Text.
	OnText func(delta string)
}

// A ToolSpec describes a tool to a model.
type ToolSpec struct {
	Name        string // matches ^[A-Za-z0-9_-]{1,64}$
	Description string
	InputSchema json.RawMessage // a JSON Schema with an object at its root
}

// A Reply is a model's message, and why it ended.
type Reply struct {
	Message Message // from RoleAssistant
	Stop    StopReason
	Usage   Usage
}

// A StopReason says why a model stopped writing.
type StopReason string

// The reasons. Calls are run only after StopDone or StopCalls.
const (
	StopDone    StopReason = "done"    // it finished its answer
	StopCalls   StopReason = "calls"   // it waits for the results of its calls
	StopCutOff  StopReason = "cut-off" // it ran out of tokens or context, so the message is incomplete
	StopRefusal StopReason = "refusal" // it or a filter declined; the message's Text may say why
)

// Usage counts tokens.
type Usage struct {
	InputTokens  int `json:"inputTokens"`  // all that the model read, cached or not
	CachedTokens int `json:"cachedTokens"` // the part of InputTokens that came from a cache
	OutputTokens int `json:"outputTokens"` // all that it wrote, reasoning included
}

func (u *Usage) add(more Usage) {
	u.InputTokens += more.InputTokens
	u.CachedTokens += more.CachedTokens
	u.OutputTokens += more.OutputTokens
}

// A ProviderError is a failure of a model's service, or of the way to it.
type ProviderError struct {
	Provider string // such as "openai"
	// Status is the service's HTTP status, or zero if it sent none or failed part way.
	Status int
	// Retryable says that the same request may succeed later, as after a 429, a 5xx or a
	// broken connection.
	Retryable bool
	// RetryAfter is how long the service asked to be left alone, or zero.
	RetryAfter time.Duration
	Err        error
}

func (e *ProviderError) Error() string { return fmt.Sprintf("ai: %s: %v", e.Provider, e.Err) }

// Unwrap returns the cause, which may be an error of the maker's SDK.
func (e *ProviderError) Unwrap() error { return e.Err }
