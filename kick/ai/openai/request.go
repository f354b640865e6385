package openai

import (
	"cmp"
	"encoding/json"

	sdk "github.com/openai/openai-go/v4"
	"github.com/openai/openai-go/v4/shared"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// thoughts are what some compatible servers add to a message with calls, and want back.
type thoughts struct {
	Reasoning string                     `json:"reasoning,omitempty"` // the message's reasoning_content
	Calls     map[string]json.RawMessage `json:"calls,omitempty"`     // each call's extra_content, by id
}

func (p *Provider) params(req *ai.Request) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{
		Model:         p.model,
		StreamOptions: sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)},
	}
	switch limit := int64(cmp.Or(req.MaxTokens, p.maxTokens)); {
	case limit == 0:
	case p.legacyMaxTokens:
		params.MaxTokens = sdk.Int(limit)
	default:
		params.MaxCompletionTokens = sdk.Int(limit)
	}

	system := req.System
	switch {
	case len(req.AnswerSchema) == 0:
	case p.schemaInPrompt:
		system = service.SystemWithSchema(req)
	default:
		// Not strict, which would refuse optional members, maps and most rules.
		params.ResponseFormat.OfJSONSchema = &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: req.AnswerSchema},
		}
	}
	if system != "" {
		params.Messages = append(params.Messages, sdk.SystemMessage(system))
	}
	for _, m := range req.Messages {
		params.Messages = append(params.Messages, messages(m)...)
	}

	for _, tool := range req.Tools {
		function := shared.FunctionDefinitionParam{Name: tool.Name}
		if tool.Description != "" {
			function.Description = sdk.String(tool.Description)
		}
		// The SDK's field is a map, which would lose the schema's order and digits.
		function.SetExtraFields(map[string]any{"parameters": tool.InputSchema})
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	return params
}

func messages(m ai.Message) (all []sdk.ChatCompletionMessageParamUnion) {
	switch m.Role {
	case ai.RoleAssistant:
		all = append(all, sdk.ChatCompletionMessageParamUnion{OfAssistant: assistant(m)})
	case ai.RoleTool:
		for _, result := range m.Results {
			if result.IsError { // the format has no flag for it
				result.Text = "Error: " + result.Text
			}
			all = append(all, sdk.ToolMessage(result.Text, result.CallID))
		}
	default:
		all = append(all, sdk.UserMessage(m.Text))
	}
	return all
}

func assistant(m ai.Message) *sdk.ChatCompletionAssistantMessageParam {
	var message sdk.ChatCompletionAssistantMessageParam
	if m.Text != "" || len(m.Calls) == 0 {
		message.Content.OfString = sdk.String(m.Text)
	}
	kept := service.Unseal[thoughts](name, m)
	if kept.Reasoning != "" {
		message.SetExtraFields(map[string]any{"reasoning_content": kept.Reasoning})
	}
	for _, call := range m.Calls {
		function := &sdk.ChatCompletionMessageFunctionToolCallParam{
			ID:       call.ID,
			Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: service.Arguments(call)},
		}
		if extra, ok := kept.Calls[call.ID]; ok {
			function.SetExtraFields(map[string]any{"extra_content": extra})
		}
		message.ToolCalls = append(message.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: function})
	}
	return &message
}
