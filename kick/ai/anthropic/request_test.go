package anthropic_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/anthropic"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
)

const schema = `{"type":"object","properties":{"why":{"type":"string"},"id":{"type":"integer","maximum":9007199254740993}}}`

func TestAConversationIsSentInTheFormat(t *testing.T) {
	t.Parallel()
	p, server := start(t, anthropic.Options{APIKey: wire.Key, MaxTokens: 50, Header: http.Header{"Anthropic-Beta": {"b1"}}}, answer("Hi"))
	wire.Succeeds(t, p, &ai.Request{
		System: "Be brief.",
		Messages: []ai.Message{
			{Role: ai.RoleUser, Text: "Hello"},
			{Role: ai.RoleAssistant},
			{Role: ai.RoleUser, Text: "Look"},
			{
				Role: ai.RoleAssistant, Text: "\n", Opaque: &ai.Opaque{Provider: "other", Data: json.RawMessage(`[{"signature":"theirs"}]`)},
				Calls: []ai.ToolCall{{ID: "a", Name: "get", Arguments: `{"id": 9007199254740993}`}, {ID: "get:1", Name: "get", Arguments: `[1]`}},
			},
			{Role: ai.RoleTool, Results: []ai.ToolResult{{CallID: "a", Text: "found"}, {CallID: "get:1", Text: "no object", IsError: true}}},
		},
		Tools:     []ai.ToolSpec{{Name: "get", Description: "Get one.", InputSchema: json.RawMessage(schema)}},
		MaxTokens: 100,
	})
	sent := server.Requests()[0]
	expect.DeepEqual(t, []string{sent.Line, sent.Header.Get("Authorization"), sent.Header.Get("Anthropic-Version"), sent.Header.Get("Anthropic-Beta")},
		[]string{"POST /v1/messages", "Bearer " + wire.Key, "2026-10-21", "b1"})
	wire.SameJSON(t, sent.Body, `{
		"model": "test-model", "stream": true, "max_tokens": 100,
		"system": [{"type": "text", "text": "Be brief."}],
		"messages": [
			{"role": "user", "content": [{"type": "text", "text": "Hello"}]},
			{"role": "user", "content": [{"type": "text", "text": "Look"}]},
			{"role": "assistant", "content": [
				{"type": "tool_use", "id": "a", "name": "get", "input": {"id": 9007199254740993}},
				{"type": "tool_use", "id": "get-3a1", "name": "get", "input": {}}]},
			{"role": "user", "content": [
				{"type": "tool_result", "tool_use_id": "a", "content": [{"type": "text", "text": "found"}]},
				{"type": "tool_result", "tool_use_id": "get-3a1", "is_error": true, "content": [{"type": "text", "text": "no object"}]}]}],
		"tools": [{"name": "get", "description": "Get one.", "input_schema": `+schema+`}]}`)
	expect.Contains(t, sent.Member("tools"), schema) // in its own order
}

func TestNothingIsSentThatWasNotAskedFor(t *testing.T) {
	t.Parallel()
	p, server := start(t, anthropic.Options{}, answer("Hi"))
	wire.Succeeds(t, p, wire.Hello())
	wire.SameJSON(t, server.Requests()[0].Body,
		`{"model":"test-model","stream":true,"max_tokens":8192,"messages":[{"role":"user","content":[{"type":"text","text":"Hello"}]}]}`)
}

func TestThinkingGoesBackAsItCameAndWhereItWas(t *testing.T) {
	t.Parallel()
	p, server := start(t, anthropic.Options{}, message("tool_use",
		block(0, `"type":"thinking","thinking":"","signature":""`,
			`"type":"thinking_delta","thinking":"Let me "`, `"type":"thinking_delta","thinking":"look."`, `"type":"signature_delta","signature":"c2ln"`),
		text(1, "One moment."),
		block(2, `"type":"redacted_thinking","data":"aGlk"`),
		use(3, ai.ToolCall{ID: "a", Name: "get"}),
		block(4, `"type":"thinking","thinking":""`, `"type":"signature_delta","signature":"bW9yZQ=="`),
		use(5, ai.ToolCall{ID: "b", Name: "get"}),
	), answer("Hi"))
	req := wire.Hello()
	var remembered ai.Message
	stored, _ := json.Marshal(wire.Succeeds(t, p, req).Message)
	expect.DeepEqual(t, json.Unmarshal(stored, &remembered), nil)
	req.Messages = append(req.Messages, remembered, ai.Message{Role: ai.RoleTool, Results: []ai.ToolResult{{CallID: "a", Text: "1"}, {CallID: "b", Text: "2"}}})
	wire.Succeeds(t, p, req)

	var sent []struct{ Content json.RawMessage }
	expect.DeepEqual(t, json.Unmarshal([]byte(server.Requests()[1].Member("messages")), &sent), nil)
	wire.SameJSON(t, string(sent[1].Content), `[
		{"type": "thinking", "thinking": "Let me look.", "signature": "c2ln"},
		{"type": "text", "text": "One moment."},
		{"type": "redacted_thinking", "data": "aGlk"},
		{"type": "tool_use", "id": "a", "name": "get", "input": {}},
		{"type": "thinking", "thinking": "", "signature": "bW9yZQ=="},
		{"type": "tool_use", "id": "b", "name": "get", "input": {}}]`)
}

// ask returns what is sent for an answer with one property.
func ask(t *testing.T, o anthropic.Options, property string) wire.Request {
	t.Helper()
	p, server := start(t, o, answer("{}"))
	req := wire.Hello()
	req.AnswerSchema = json.RawMessage(`{"type":"object","properties":{"z":` + property + `,"a":{"type":"boolean"}},"required":["z"]}`)
	wire.Succeeds(t, p, req)
	return server.Requests()[0]
}

func TestRulesThatStructuredOutputLacksMoveToTheDescription(t *testing.T) {
	t.Parallel()
	for property, want := range map[string]string{
		`{"type":"integer","description":"An id.","maximum":9007199254740993}`: `{"type":"integer","description":"An id. (maximum: 9007199254740993)"}`,
		`{"type":["string","null"],"format":"date-time","enum":["a",null]}`:    `{"type":["string","null"],"format":"date-time","enum":["a",null]}`,
		`{"type":"array","items":{"type":"string","format":"x"},"minItems":1}`: `{"type":"array","items":{"type":"string","description":"(format: \"x\")"},"minItems":1}`,
		`{"oneOf":[{"const":1},{"type":"array","minItems":2}]}`:                `{"anyOf":[{"const":1},{"type":"array","description":"(minItems: 2)"}]}`,
		`{"type":"object","properties":{"maximum":{"type":"number"}}}`:         `{"type":"object","properties":{"maximum":{"type":"number"}},"additionalProperties":false}`,
		`{"type":"object","additionalProperties":false}`:                       `{"type":"object","additionalProperties":false}`,
	} {
		sent := ask(t, anthropic.Options{Extra: map[string]any{"output_config.effort": "low"}}, property)
		expect.DeepEqual(t, sent.Member("output_config"), `{"format":{"type":"json_schema","schema":{"type":"object","properties":{"z":`+want+
			`,"a":{"type":"boolean"}},"required":["z"],"additionalProperties":false}},"effort":"low"}`)
		expect.DeepEqual(t, sent.Member("system"), "")
	}
}

func TestASchemaThatStructuredOutputWouldNarrowGoesInTheInstructions(t *testing.T) {
	t.Parallel()
	for property, o := range map[string]anthropic.Options{
		`{"type":"object","additionalProperties":{"type":"integer"}}`: {},
		`{"type":"array","items":{"description":"Any JSON value."}}`:  {},
		`{"anyOf":[{"type":"object"},{"type":"null"}]}`:               {},
		`{"$ref":"#"}`:      {},
		`true`:              {},
		`{"type":"string"}`: {SchemaInPrompt: true},
	} {
		sent := ask(t, o, property)
		quoted := wire.Quote(`"z":` + property)
		expect.Contains(t, sent.Member("system"), "JSON Schema", quoted[1:len(quoted)-1])
		expect.DeepEqual(t, sent.Member("output_config"), "")
	}
}
