package anthropic_test

import (
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/anthropic"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
)

func TestAStreamBecomesAReply(t *testing.T) {
	t.Parallel()
	two := []ai.ToolCall{{ID: "a", Name: "get", Arguments: `{"id":9007199254740993,"price":1.10}`}, {ID: "b", Name: "put", Arguments: `{"text":"a \"b\" c"}`}}
	half := ai.ToolCall{ID: "a", Name: "get", Arguments: `{"id":90`}
	for name, c := range map[string]struct {
		events []string
		text   string
		calls  []ai.ToolCall
		stop   ai.StopReason
	}{
		"text":                {answer("Grü", "ße ", "\n"), "Grüße \n", nil, ai.StopDone},
		"text and calls":      {message("tool_use", text(0, "Well."), use(1, two[0]), use(2, two[1])), "Well.", two, ai.StopCalls},
		"no arguments":        {calls(ai.ToolCall{ID: "a", Name: "get"}), "", []ai.ToolCall{{ID: "a", Name: "get", Arguments: "{}"}}, ai.StopCalls},
		"arguments at once":   {message("tool_use", block(0, `"type":"tool_use","id":"a","name":"get","input":`+two[0].Arguments)), "", two[:1], ai.StopCalls},
		"a stop sequence":     {message("stop_sequence", text(0, "Hi")), "Hi", nil, ai.StopDone},
		"a refusal":           {message(`refusal ,"stop_details":{"type":"refusal","category":null,"explanation":"Not that."}`), "Not that.", nil, ai.StopRefusal},
		"a refusal part way":  {message("refusal", text(0, "It")), "It", nil, ai.StopRefusal},
		"text is cut off":     {message("max_tokens", text(0, "It")), "It", nil, ai.StopCutOff},
		"the context is full": {message("model_context_window_exceeded", text(0, "It")), "It", nil, ai.StopCutOff},
		"a call is cut off":   {message("max_tokens", use(0, half)), "", []ai.ToolCall{half}, ai.StopCutOff},
		"thinking is cut off": {message("max_tokens", block(0, `"type":"thinking","thinking":""`, `"type":"thinking_delta","thinking":"Hm"`)), "", nil, ai.StopCutOff},
		"new kinds":           {message("end_turn", []string{event("novel", "")}, block(0, `"type":"novel"`, `"type":"novel_delta"`), text(1, "Hi")), "Hi", nil, ai.StopDone},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := start(t, anthropic.Options{}, c.events)
			expect.DeepEqual(t, *wire.Succeeds(t, p, wire.Hello()), ai.Reply{
				Message: ai.Message{Role: ai.RoleAssistant, Text: c.text, Calls: c.calls},
				Stop:    c.stop,
				Usage:   ai.Usage{InputTokens: 30, CachedTokens: 20, OutputTokens: 7},
			})
		})
	}
}

func TestAStreamThatMakesNoSenseIsAnError(t *testing.T) {
	t.Parallel()
	for want, events := range map[string][]string{
		`stop_reason "novel"`:       message("novel", text(0, "It")),
		"schema_enforcement_failed": message("schema_enforcement_failed", use(0, ai.ToolCall{ID: "a", Name: "get"})), // its calls must not run
		"never started":             message("end_turn", text(0, "It")[1:]),
	} {
		p, _ := start(t, anthropic.Options{}, events)
		expect.Contains(t, wire.Fails(t, p, wire.Hello()).Error(), want)
	}
}
