package anthropic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// A thought is a thinking block, which must go back as it came and where it was.
type thought struct {
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
	// These count the bytes of text, and the calls, that came before it.
	Text  int `json:"text,omitempty"`
	Calls int `json:"calls,omitempty"`
}

func (p *Provider) params(req *ai.Request) sdk.MessageNewParams {
	params := sdk.MessageNewParams{Model: p.model, MaxTokens: int64(cmp.Or(req.MaxTokens, p.maxTokens))}

	// Schemas go as bytes: the SDK's fields are maps, which would lose their order and digits.
	system := req.System
	if len(req.AnswerSchema) > 0 {
		if schema, ok := enforceable(req.AnswerSchema); ok && !p.schemaInPrompt {
			params.OutputConfig.Format = param.Override[sdk.JSONOutputFormatParam](object{{"type", "json_schema"}, {"schema", schema}})
		} else {
			system = service.SystemWithSchema(req)
		}
	}
	if !blank(system) {
		params.System = []sdk.TextBlockParam{{Text: system}}
	}
	for _, spec := range req.Tools {
		tool := &sdk.ToolParam{Name: spec.Name, InputSchema: param.Override[sdk.ToolInputSchemaParam](spec.InputSchema)}
		if spec.Description != "" {
			tool.Description = sdk.String(spec.Description)
		}
		params.Tools = append(params.Tools, sdk.ToolUnionParam{OfTool: tool})
	}

	for _, m := range req.Messages {
		switch m.Role {
		case ai.RoleAssistant:
			if !blank(m.Text) || len(m.Calls) > 0 { // the API refuses a message with nothing in it
				params.Messages = append(params.Messages, sdk.NewAssistantMessage(assistant(m)...))
			}
		case ai.RoleTool:
			var blocks []sdk.ContentBlockParamUnion
			for _, result := range m.Results {
				blocks = append(blocks, sdk.NewToolResultBlock(callID(result.CallID), result.Text, result.IsError))
			}
			params.Messages = append(params.Messages, sdk.NewUserMessage(blocks...))
		default:
			params.Messages = append(params.Messages, sdk.NewUserMessage(sdk.NewTextBlock(m.Text)))
		}
	}
	return params
}

func assistant(m ai.Message) (blocks []sdk.ContentBlockParamUnion) {
	var textDone, callsDone int
	upTo := func(text, calls int) {
		text = min(max(text, textDone), len(m.Text))
		if part := m.Text[textDone:text]; !blank(part) {
			blocks = append(blocks, sdk.NewTextBlock(part))
		}
		for textDone = text; callsDone < min(calls, len(m.Calls)); callsDone++ {
			call := m.Calls[callsDone]
			blocks = append(blocks, sdk.NewToolUseBlock(callID(call.ID), json.RawMessage(service.Arguments(call)), call.Name))
		}
	}
	for _, t := range service.Unseal[[]thought](name, m) {
		upTo(t.Text, t.Calls)
		if t.Redacted != "" {
			blocks = append(blocks, sdk.NewRedactedThinkingBlock(t.Redacted))
		} else {
			blocks = append(blocks, sdk.NewThinkingBlock(t.Signature, t.Thinking))
		}
	}
	upTo(len(m.Text), len(m.Calls))
	return blocks
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

var foreign = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// callID spells an id in the API's alphabet, for a conversation that another provider began.
func callID(id string) string {
	return foreign.ReplaceAllStringFunc(id, func(s string) string { return fmt.Sprintf("-%x", s) })
}
