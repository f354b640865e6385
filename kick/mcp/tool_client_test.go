package mcp_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
)

// validatorOf reads a schema as a client was shown it.
func validatorOf(listed any) *jsonschema.Resolved {
	var s jsonschema.Schema
	expect.Must(0, json.Unmarshal(expect.Must(json.Marshal(listed)), &s))
	return expect.Must(s.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}))
}

// A toolClient holds each result to the tool's output schema, as strict clients do.
type toolClient struct {
	*kicktest.Session
	t     *testing.T
	tools map[string]*sdk.Tool
}

func connectTools(t *testing.T, app *kicktest.App, era kicktest.Era) toolClient {
	t.Helper()
	c := toolClient{app.In(t).MCP(era), t, map[string]*sdk.Tool{}}
	for _, tool := range expect.Must(c.SDK.ListTools(t.Context(), nil)).Tools {
		c.tools[tool.Name] = tool
	}
	return c
}

func eachEraClient(t *testing.T, app *kicktest.App, test func(*testing.T, toolClient)) {
	t.Helper()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) { test(t, connectTools(t, app, era)) })
}

func (c toolClient) try(ctx context.Context, name, arguments string) (*sdk.CallToolResult, error) {
	params := &sdk.CallToolParams{Name: name}
	if arguments != "" {
		params.Arguments = json.RawMessage(arguments)
	}
	return c.SDK.CallTool(ctx, params)
}

func (c toolClient) call(name, arguments string) (result *sdk.CallToolResult, text string) {
	c.t.Helper()
	result, err := c.try(c.t.Context(), name, arguments)
	if err != nil {
		c.t.Fatalf("%s %.200s: %v", name, arguments, err)
	}
	if tool := c.tools[name]; tool != nil && tool.OutputSchema != nil && !result.IsError {
		if err := validatorOf(tool.OutputSchema).Validate(result.StructuredContent); err != nil {
			c.t.Errorf("%s %s: the result does not fit its schema: %v", name, arguments, err)
		}
	} else if tool != nil && result.StructuredContent != nil {
		c.t.Errorf("%s %s: want text only, got %v", name, arguments, result.StructuredContent)
	}
	for _, block := range result.Content {
		if block, ok := block.(*sdk.TextContent); ok {
			text += block.Text
		}
	}
	return result, text
}

// gives makes a call that must succeed with exactly this text.
func (c toolClient) gives(name, arguments, want string) *sdk.CallToolResult {
	c.t.Helper()
	result, text := c.call(name, arguments)
	if result.IsError || text != want {
		c.t.Errorf("%s %.200s\ngot  %.500s (isError %t)\nwant %s", name, arguments, text, result.IsError, want)
	}
	return result
}

// fails makes a call that must have an error result that holds each of parts.
func (c toolClient) fails(name, arguments string, parts ...string) string {
	c.t.Helper()
	result, text := c.call(name, arguments)
	if !result.IsError {
		c.t.Errorf("%s %.200s succeeded: %.500s", name, arguments, text)
	}
	expect.Contains(c.t, text, parts...)
	return text
}

func (c toolClient) lists(want string) {
	c.t.Helper()
	expect.Equal(c.t, strings.Join(c.ToolNames(), " "), want)
}
