package mcp_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// toolRoutes is a controller that has these routes.
type toolRoutes []routing.Route

func (r toolRoutes) Routes() []routing.Route { return r }

func (r toolRoutes) module(opts ...routing.Option) kick.Module {
	return kick.Module{Controllers: []kick.Mount{kick.Controller("/", func() toolRoutes { return r }, opts...)}}
}

// toolGuard knows ada, who can write, and bob.
var toolGuard = kick.Module{
	Providers: []di.Provider{di.Value(auth.Tokens(map[string]auth.Principal{
		"ada": {Subject: "ada", Scopes: []string{"write"}},
		"bob": {Subject: "bob"},
	}))},
	Global: []routing.Option{auth.Guard()},
}

type toolApp struct {
	*kicktest.App
	server *mcp.Server
	log    *gateLog
}

func toolBoot(t testing.TB, o mcp.Options, modules ...kick.Module) toolApp {
	t.Helper()
	o.Name = cmp.Or(o.Name, "tools")
	app := toolApp{server: mcp.Adapter(o), log: new(gateLog)}
	config := kick.Config{Prefix: kick.NoPrefix, Version: kick.NoVersion, NoRequestLog: true, Logger: slog.New(slog.NewTextHandler(app.log, nil))}
	app.App = kicktest.NewWith(t, config, modules, app.server)
	return app
}

func toolServe(t testing.TB, o mcp.Options, routes ...routing.Route) toolApp {
	t.Helper()
	return toolBoot(t, o, toolRoutes(routes).module())
}

func toolMark(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "For a test."} }

func toolWithSchema(name, inputSchema string) mcp.Tool {
	tool := toolMark(name)
	tool.InputSchema = json.RawMessage(inputSchema)
	return tool
}

func toolEcho[T any](_ context.Context, in T) (T, error) { return in, nil }

func toolGives[T any](out T) func(context.Context, routing.None) (T, error) {
	return func(context.Context, routing.None) (T, error) { return out, nil }
}

func toolFails(err error) func(context.Context, routing.None) (struct{ N int }, error) {
	return func(context.Context, routing.None) (out struct{ N int }, _ error) { return out, err }
}

// toolShowRequest is a raw handler that answers with its request's target and body.
func toolShowRequest(c echo.Context) error {
	body, err := routing.Body(c.Request().Context())
	if err != nil {
		return err
	}
	return c.String(http.StatusOK, strings.TrimSpace(c.Request().RequestURI+" "+string(body)))
}

func toolMust[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// toolJSON writes v with its members in alphabetical order.
func toolJSON(v any) string {
	decoder := json.NewDecoder(bytes.NewReader(toolMust(json.Marshal(v))))
	decoder.UseNumber()
	var doc any
	toolMust(0, decoder.Decode(&doc))
	return string(toolMust(json.Marshal(doc)))
}

// toolValidator reads a schema as a client was shown it.
func toolValidator(listed any) *jsonschema.Resolved {
	var s jsonschema.Schema
	toolMust(0, json.Unmarshal(toolMust(json.Marshal(listed)), &s))
	return toolMust(s.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true}))
}

// A toolClient holds each result to the tool's output schema, as strict clients do.
type toolClient struct {
	*kicktest.Session
	t     *testing.T
	tools map[string]*sdk.Tool
}

func toolConnect(t *testing.T, app *kicktest.App, era kicktest.Era) toolClient {
	t.Helper()
	c := toolClient{app.In(t).MCP(era), t, map[string]*sdk.Tool{}}
	for _, tool := range toolMust(c.SDK.ListTools(t.Context(), nil)).Tools {
		c.tools[tool.Name] = tool
	}
	return c
}

func toolEras(t *testing.T, app *kicktest.App, test func(*testing.T, toolClient)) {
	t.Helper()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) { test(t, toolConnect(t, app, era)) })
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
		if err := toolValidator(tool.OutputSchema).Validate(result.StructuredContent); err != nil {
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
	toolHolds(c.t, text, parts...)
	return text
}

func (c toolClient) lists(want string) {
	c.t.Helper()
	toolEqual(c.t, strings.Join(c.ToolNames(), " "), want)
}

func toolHolds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %.3000s", part, text)
		}
	}
}

func toolLacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in: %.3000s", part, text)
		}
	}
}

func toolEqual[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %v\nwant %v", got, want)
	}
}
