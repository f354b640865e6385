package openai_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
	"github.com/kickgo/kickgo/kick/ai/openai"
)

const schema = `{"type":"object","properties":{"why":{"type":"string"},"id":{"type":"integer","maximum":9007199254740993}}}`

func TestAConversationIsSentInTheFormat(t *testing.T) {
	t.Parallel()
	p, server := start(t, openai.Options{APIKey: wire.Key, MaxTokens: 50, Header: http.Header{"OpenAI-Project": {"p1"}}}, answer("Hi"))
	wire.Succeeds(t, p, &ai.Request{
		System: "Be brief.",
		Messages: []ai.Message{
			{Role: ai.RoleUser, Text: "Hello"},
			{Role: ai.RoleAssistant, Opaque: &ai.Opaque{Provider: "other", Data: json.RawMessage(`{"reasoning":"theirs"}`)}},
			{Role: ai.RoleUser, Text: "Look"},
			{Role: ai.RoleAssistant, Calls: []ai.ToolCall{{ID: "a", Name: "get", Arguments: `{"id": 9007199254740993}`}, {ID: "b", Name: "get", Arguments: `{"id":`}}},
			{Role: ai.RoleTool, Results: []ai.ToolResult{{CallID: "a", Text: "found"}, {CallID: "b", Text: "not JSON", IsError: true}}},
		},
		Tools:        []ai.ToolSpec{{Name: "get", Description: "Get one.", InputSchema: json.RawMessage(schema)}},
		AnswerSchema: json.RawMessage(schema),
		MaxTokens:    100,
	})
	sent := server.Requests()[0]
	expect.DeepEqual(t, []string{sent.Line, sent.Header.Get("Authorization"), sent.Header.Get("OpenAI-Project")}, []string{"POST /v1/chat/completions", "Bearer " + wire.Key, "p1"})
	wire.SameJSON(t, sent.Body, `{
		"model": "test-model", "stream": true, "stream_options": {"include_usage": true}, "max_completion_tokens": 100,
		"messages": [
			{"role": "system", "content": "Be brief."},
			{"role": "user", "content": "Hello"},
			{"role": "assistant", "content": ""},
			{"role": "user", "content": "Look"},
			{"role": "assistant", "tool_calls": [
				{"id": "a", "type": "function", "function": {"name": "get", "arguments": "{\"id\": 9007199254740993}"}},
				{"id": "b", "type": "function", "function": {"name": "get", "arguments": "{}"}}]},
			{"role": "tool", "tool_call_id": "a", "content": "found"},
			{"role": "tool", "tool_call_id": "b", "content": "Error: not JSON"}],
		"tools": [{"type": "function", "function": {"name": "get", "description": "Get one.", "parameters": `+schema+`}}],
		"response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": `+schema+`}}}`)
	expect.Contains(t, sent.Member("tools"), schema) // in its own order
	expect.Contains(t, sent.Member("response_format"), schema)
}

func TestNothingIsSentThatWasNotAskedFor(t *testing.T) {
	t.Parallel()
	p, server := start(t, openai.Options{Extra: map[string]any{"stream_options": nil}}, answer("Hi"))
	wire.Succeeds(t, p, wire.Hello())
	wire.SameJSON(t, server.Requests()[0].Body, `{"model":"test-model","stream":true,"messages":[{"role":"user","content":"Hello"}]}`)
}

func TestAnOlderServerIsAskedInItsOwnTerms(t *testing.T) {
	t.Parallel()
	p, server := start(t, openai.Options{MaxTokens: 50, LegacyMaxTokens: true, SchemaInPrompt: true}, answer("{}"))
	req := wire.Hello()
	req.System, req.AnswerSchema = "Be brief.", json.RawMessage(schema)
	wire.Succeeds(t, p, req)
	sent := server.Requests()[0]
	expect.DeepEqual(t, []string{sent.Member("max_tokens"), sent.Member("max_completion_tokens"), sent.Member("response_format")}, []string{"50", "", ""})
	expect.Contains(t, sent.Member("messages"), `Be brief.\n\n`, wire.Quote(schema)[1:])
}

func TestReasoningGoesBackWithItsCalls(t *testing.T) {
	t.Parallel()
	p, server := start(t, openai.Options{}, []string{
		delta(`"reasoning_content":"Let me "`), delta(`"reasoning_content":"look."`), delta(`"reasoning_content":null,"content":"One moment."`),
		piece(`"index":0,"id":"a","function":{"name":"get","arguments":"{}"},"extra_content":{"google":{"thought_signature":"c2ln"}}`),
		finish("tool_calls"),
	}, answer("Hi"))
	req := wire.Hello()
	req.Messages = append(req.Messages, wire.Succeeds(t, p, req).Message, ai.Message{Role: ai.RoleTool, Results: []ai.ToolResult{{CallID: "a", Text: "found"}}})
	wire.Succeeds(t, p, req)
	wire.SameJSON(t, server.Requests()[1].Member("messages"), `[
		{"role": "user", "content": "Hello"},
		{"role": "assistant", "content": "One moment.", "reasoning_content": "Let me look.", "tool_calls": [
			{"id": "a", "type": "function", "function": {"name": "get", "arguments": "{}"}, "extra_content": {"google": {"thought_signature": "c2ln"}}}]},
		{"role": "tool", "tool_call_id": "a", "content": "found"}]`)
}
