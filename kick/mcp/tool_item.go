package mcp

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// toolItem makes the entry for a route tool, or for a custom tool of the named provider.
func (s *Server) toolItem(route routing.Route, tool Tool, provider string) (*catalog.Item, ToolDefinition, error) {
	item, err := s.newItem(route, tool.Name, tool.Scopes, tool.InputSchema)
	faults := []error{err, checkName(catalog.Tool, tool.Name)}
	if strings.TrimSpace(tool.Description) == "" {
		faults = append(faults, boot.Faultf("the tool %s has no description", tool.Name).Fixf("say what it does, for the model: mcp.Tool{Description: \"…\"}"))
	}
	d := ToolDefinition{Name: tool.Name, Title: tool.Title, Route: route, Scopes: union(tool.Scopes, auth.ScopesOf(route))}
	d.Annotations = annotationsOf(route.Method(), tool.Annotations)
	d.Description, err = describe(tool)
	if faults = append(faults, err); item.Action == nil {
		return item, d, errors.Join(faults...)
	}

	d.InputSchema, item.ReadOnly = item.Action.InputSchema, *d.Annotations.ReadOnlyHint
	item.Mirrors, err = catalog.MirrorsOf(d.InputSchema)
	faults = append(faults, err)
	d.OutputSchema, err = s.structure(item, tool)
	if err = errors.Join(append(faults, err)...); err != nil {
		return item, d, err
	}
	if filter := s.options.ToolFilter; filter != nil {
		summary := ToolSummary{Name: d.Name, Description: tool.Description, Kind: KindRoute, Scopes: d.Scopes, Annotations: d.Annotations, Route: route, Provider: provider}
		if provider != "" {
			summary.Kind = KindCustom
		}
		item.Visible = func(c *catalog.Caller, _ string) bool { return filter(summary, callOf(c, "")) }
	}
	item.Entry = s.options.Search.entry(d, tool)
	item.Listing, err = jsonx.Marshal(d)
	return item, d, err
}

func annotationsOf(method string, given Annotations) Annotations {
	a := Annotations{ReadOnlyHint: new(toolmap.ReadOnly(method))}.with(given)
	readOnly := *a.ReadOnlyHint
	return Annotations{
		DestructiveHint: new(!readOnly), IdempotentHint: new(readOnly || method == http.MethodPut || method == http.MethodDelete),
	}.with(a)
}

// describe adds a tool's examples to its description, the one place that every client shows a model.
func describe(tool Tool) (string, error) {
	text := tool.Description
	for i, example := range tool.Examples {
		arguments, err := jsonx.Compact(example.Arguments)
		if err != nil || jsonx.KindOf(arguments) != jsonx.Object || example.Result != nil && !jsonx.Valid(example.Result) {
			return "", boot.Faultf("example %d needs a JSON object as its Arguments, and JSON or nothing as its Result", i+1)
		}
		if text += "\n\nExample"; example.Description != "" {
			text += " (" + example.Description + ")"
		}
		if text += fmt.Sprintf(": %s", arguments); example.Result != nil {
			result, _ := jsonx.Compact(example.Result)
			text += fmt.Sprintf("\nResult: %s", result)
		}
	}
	return text, nil
}

// structure decides how a tool's result is sent, and returns its output schema.
func (s *Server) structure(item *catalog.Item, tool Tool) ([]byte, error) {
	r := item.Action.Route
	item.Blocks = r.Out == reflect.TypeFor[[]Content]() || r.Out == reflect.TypeFor[Content]()
	switch {
	case tool.OutputSchema != nil:
		if item.Structure = catalog.ByKind; r.Out != nil && (r.Output == nil || item.Blocks) {
			return nil, boot.Faultf("OutputSchema describes JSON, but the handler returns %s", r.Out)
		}
		if _, err := toolmap.ParseObjectSchema("OutputSchema", tool.OutputSchema); err != nil {
			return nil, err
		}
		return jsonx.Compact(tool.OutputSchema)
	case item.Blocks || tool.NoOutputSchema || s.options.NoOutputSchemas:
		return nil, nil
	}
	text, wrapped, err := toolmap.OutputSchema(r)
	if item.Zero = toolmap.ZeroOutput(r); wrapped {
		item.Structure = catalog.Wrapped
	} else if text != nil {
		item.Structure = catalog.AsObject
	}
	return text, err
}
