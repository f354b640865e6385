// Package toolclient lists and calls the tools of an MCP server, as a real client does.
package toolclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// A Client is connected to one server. Close it when done.
type Client struct {
	session *sdk.ClientSession
	explain func(error) error
	release func()
}

func connect(ctx context.Context, transport sdk.Transport, explain func(error) error, release func()) (*Client, error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "kick", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		release()
		return nil, explain(err)
	}
	return &Client{session, explain, release}, nil
}

// Close ends the session, and stops the app if [Start] started it.
func (c *Client) Close() {
	_ = c.session.Close() // all answers are in
	c.release()
}

// Name returns the server's name for itself.
func (c *Client) Name() string {
	if result := c.session.InitializeResult(); result != nil && result.ServerInfo != nil {
		return result.ServerInfo.Name
	}
	return ""
}

// Tools returns the definitions of the caller's tools, from every page.
func (c *Client) Tools(ctx context.Context) ([]json.RawMessage, error) {
	all := []json.RawMessage{}
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, c.explain(err)
		}
		definition, err := jsonx.Marshal(tool)
		if err != nil {
			return nil, err
		}
		all = append(all, definition)
	}
	return all, nil
}

// ToolsWith is like [Client.Tools], but also has the named tool if search mode leaves it out of the list.
func (c *Client) ToolsWith(ctx context.Context, name string) ([]json.RawMessage, error) {
	const describe = "describe_tool"
	all, err := c.Tools(ctx)
	if err != nil || slices.ContainsFunc(all, named(name)) || !slices.ContainsFunc(all, named(describe)) {
		return all, err
	}
	arguments, _ := json.Marshal(map[string]string{"name": name}) // strings always encode
	result, err := c.Call(ctx, describe, arguments)
	if err == nil && !result.IsError && len(result.Texts) == 1 {
		all = append(all, json.RawMessage(result.Texts[0]))
	}
	return all, err
}

func named(name string) func(json.RawMessage) bool {
	return func(definition json.RawMessage) bool {
		var d struct{ Name string }
		return json.Unmarshal(definition, &d) == nil && d.Name == name
	}
}

// A Result is what a tool answers.
type Result struct {
	Content           []json.RawMessage `json:"content"`
	StructuredContent any               `json:"structuredContent,omitempty"`
	IsError           bool              `json:"isError"`
	// Texts has each block's text, or a line that says what else it is.
	Texts []string `json:"-"`
}

// Call calls a tool. An answer that says that the tool failed is no error.
func (c *Client) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	answer, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == sdk.CodeMissingRequiredClientCapabilities {
		return Result{}, fmt.Errorf("%s asks a question, which this command cannot answer: call it from the console or an MCP client", name)
	} else if err != nil {
		return Result{}, c.explain(err)
	}
	result := Result{Content: []json.RawMessage{}, StructuredContent: answer.StructuredContent, IsError: answer.IsError}
	for _, block := range answer.Content {
		data, err := block.MarshalJSON()
		if err != nil {
			return Result{}, err
		}
		var head struct{ Type, Text string }
		if _ = json.Unmarshal(data, &head); head.Type != "text" { // it was just encoded
			head.Text = fmt.Sprintf("[%s content: --json shows it]", head.Type)
		}
		result.Content, result.Texts = append(result.Content, data), append(result.Texts, head.Text)
	}
	return result, nil
}
