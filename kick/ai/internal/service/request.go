package service

import (
	"encoding/json"
	"strings"

	"github.com/kickgo/kickgo/kick/ai"
)

// Arguments returns the arguments of a past call in a form that can be sent back. Servers
// refuse a conversation in which they are not an object, and the call's result has already
// told the model what was wrong with them.
func Arguments(call ai.ToolCall) string {
	if strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") && json.Valid([]byte(call.Arguments)) {
		return call.Arguments
	}
	return "{}"
}

// SystemWithSchema returns the instructions of req, and asks in them for an answer that fits
// its schema.
func SystemWithSchema(req *ai.Request) string {
	return strings.TrimSpace(req.System + "\n\nWrite your final answer as one JSON object that fits this JSON Schema, " +
		"with no other text and no code fence:\n" + string(req.AnswerSchema))
}

// Seal returns v as the opaque part of a provider's message.
func Seal(provider string, v any) (*ai.Opaque, error) {
	data, err := json.Marshal(v)
	return &ai.Opaque{Provider: provider, Data: data}, err
}

// Unseal returns what the provider sealed in m, or the zero T if there is no such thing.
func Unseal[T any](provider string, m ai.Message) T {
	var v, zero T
	if m.Opaque == nil || m.Opaque.Provider != provider || json.Unmarshal(m.Opaque.Data, &v) != nil {
		return zero
	}
	return v
}
