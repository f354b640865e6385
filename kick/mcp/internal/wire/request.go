package wire

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// Both paths make the catalog's request from a message with these functions.

// subject fills in which item r names, and reports whether the catalog answers its method.
func subject(r *catalog.Request, method, name, uri string, ref *reference) bool {
	switch r.Method = method; {
	case method == catalog.CallTool:
		r.Kind, r.Name = catalog.Tool, name
	case method == catalog.GetPrompt:
		r.Kind, r.Name = catalog.Prompt, name
	case method == catalog.ReadResource:
		r.Kind, r.Name = catalog.Resource, uri
	case method == catalog.Complete && ref != nil && ref.Type == "ref/prompt" && ref.URI == "":
		r.Kind, r.Name = catalog.Prompt, ref.Name
	case method == catalog.Complete && ref != nil && ref.Type == "ref/resource" && ref.Name == "":
		r.Kind, r.Name = catalog.Resource, ref.URI
	default:
		return method == catalog.ListTools || method == catalog.ListResources || method == catalog.ListTemplates || method == catalog.ListPrompts
	}
	return true
}

// completionArguments returns what the user has typed so far, as the input of a completer.
func completionArguments(argument sdk.CompleteParamsArgument, context *sdk.CompleteContext) []byte {
	if context == nil {
		context = &sdk.CompleteContext{}
	}
	arguments, _ := jsonx.Marshal(struct { // strings always encode
		Argument  string            `json:"argument"`
		Value     string            `json:"value"`
		Arguments map[string]string `json:"arguments,omitempty"`
	}{argument.Name, argument.Value, context.Arguments})
	return arguments
}

// resume gives r the state and the answers that its client has brought back, if it has.
func resume(r *catalog.Request, state string, responses sdk.InputResponseMap) error {
	if r.State = state; len(responses) > 0 {
		r.Responses = map[string]json.RawMessage{}
	}
	for key, response := range responses {
		r.Responses[key], _ = json.Marshal(response) // it was JSON a moment ago
		if err := checkDigits(r.Responses[key]); err != nil {
			return &catalog.Error{Code: catalog.CodeInvalidParams, Message: err.Error()}
		}
	}
	return nil
}

func abilities(c *sdk.ClientCapabilities) ask.Abilities {
	if c == nil {
		return ask.Abilities{}
	}
	// A client that names no mode of elicitation takes forms.
	forms := c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
	return ask.Abilities{Elicitation: forms, Sampling: c.Sampling != nil, Roots: c.RootsV2 != nil} //nolint:staticcheck // deprecated, and still in use
}

func (c *capabilities) abilities() ask.Abilities {
	if c == nil {
		return ask.Abilities{}
	}
	can := abilities(&c.ClientCapabilities)
	can.Roots = c.Roots != nil
	return can
}
