package ai

import "encoding/json"

// A Role says whom a message is from.
type Role string

// The roles. Instructions are no message: see [Request.System].
const (
	RoleUser      Role = "user"      // has Text
	RoleAssistant Role = "assistant" // has Text, Calls or both, and may have Opaque
	RoleTool      Role = "tool"      // has Results, one for each call of the message before it
)

// A Message is one turn of a conversation. It can be stored as JSON.
type Message struct {
	Role    Role         `json:"role"`
	Text    string       `json:"text,omitempty"`
	Calls   []ToolCall   `json:"calls,omitempty"`
	Results []ToolResult `json:"results,omitempty"`
	Opaque  *Opaque      `json:"opaque,omitempty"`
}

// A ToolCall is a model's request to run a tool.
type ToolCall struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments are as the model wrote them. They should be a JSON object, but may be empty or
	// not JSON at all, so a provider checks them before it sends them back as JSON.
	Arguments string `json:"arguments,omitempty"`
}

// A ToolResult is what a model is told of its call.
type ToolResult struct {
	CallID  string `json:"callId"`
	Name    string `json:"name"` // the tool's
	Text    string `json:"text"` // never empty
	IsError bool   `json:"isError,omitempty"`
}

// Opaque is a part of a reply that only its provider understands and that must go back to it
// unchanged, such as signed thinking blocks. A provider ignores that of another.
type Opaque struct {
	Provider string          `json:"provider"` // such as "anthropic"
	Data     json.RawMessage `json:"data"`
}
