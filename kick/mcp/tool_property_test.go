package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// A generatedTool is a route of a generated input type, which answers with that input.
type generatedTool struct {
	generatedKind
	name    string
	sources []string
	route   routing.Route
	got     atomic.Pointer[reflect.Value] // the last input
}

func (g inputGenerator) subject(name string) *generatedTool {
	s, path, body := &generatedTool{name: name}, "/"+name, oneOf(g, "json", "json", "json", "form")
	for i := range 1 + g.IntN(4) {
		if s.sources = append(s.sources, oneOf(g, body, body, body, "query", "query", "path", "header")); s.sources[i] == "path" {
			path += fmt.Sprint("/:f", i)
		}
	}
	s.generatedKind = g.object(len(s.sources), 2, func(i int) string { return s.sources[i] })

	// Type parameters cannot be given at run time, so the types of a declared route are swapped.
	s.route = routing.Post(path, gives(0), toolNamed(name))
	r := pipeline.Handle(s.route).Route()
	output := oneOf(g,
		func(in reflect.Value) reflect.Value { return in },
		func(in reflect.Value) reflect.Value { return in.Addr() },
		func(in reflect.Value) reflect.Value { return in.Field(0) })
	r.In, r.Out = s.typ, output(reflect.New(s.typ).Elem()).Type()
	r.Handler = func(r *pipeline.Route) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			in := reflect.New(s.typ).Elem()
			if err := r.Plan.Bind(in, x.Request, c.ParamValues(), r.BodyLimit, nil); err != nil {
				return err
			}
			s.got.Store(&in)
			x.Status = http.StatusOK
			return x.SendJSON(c.Response(), output(in).Interface())
		})
	}
	return s
}

// request puts arguments into a request as docs/input.md tells a client to.
func (s *generatedTool) request(ctx context.Context, arguments map[string]any) *http.Request {
	path, members, texts := "/"+s.name, map[string]any{}, map[string]url.Values{"query": {}, "form": {}, "header": {}, "path": {}}
	for i, source := range s.sources {
		name := fmt.Sprint("f", i)
		value, sent := arguments[name]
		items, isList := value.([]any)
		switch {
		case !sent:
			continue
		case source == "json":
			members[name] = value
			continue
		case !isList:
			items = []any{value}
		}
		for _, item := range items {
			text, isText := item.(string)
			if !isText {
				text = sortedJSON(item)
			}
			if texts[source].Add(name, text); source == "path" {
				path += "/" + url.PathEscape(text)
			}
		}
	}
	body, contentType := sortedJSON(members), "application/json"
	if slices.Contains(s.sources, "form") {
		body, contentType = texts["form"].Encode(), "application/x-www-form-urlencoded"
	}
	r := httptest.NewRequestWithContext(ctx, http.MethodPost, path+"?"+texts["query"].Encode(), strings.NewReader(body))
	for name, values := range texts["header"] {
		r.Header[http.CanonicalHeaderKey(name)] = values
	}
	r.Header.Set("Content-Type", contentType)
	return r
}

// untidy rewrites good arguments in the ways that are documented to mean the same.
func (s *generatedTool) untidy(arguments map[string]any, properties map[string]any) map[string]any {
	mess := map[string]any{}
	for name, property := range properties {
		value, sent := arguments[name]
		if jsonType := property.(map[string]any)["type"]; sent && jsonType != nil && jsonType != "string" {
			value = sortedJSON(value)
		}
		mess[name] = value
	}
	return mess
}

// input returns what the handler has got since the last look, or nil if it has not run.
func (s *generatedTool) input() any {
	if in := s.got.Swap(nil); in != nil {
		return in.Interface()
	}
	return nil
}

func TestToolSchemaRouteAndCallAgreeOnGeneratedInput(t *testing.T) {
	t.Parallel()
	const types, values = 100, 6
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		g := inputGenerator{rand.New(rand.NewPCG(1, uint64(era[3])))} // each era has a seed of its own
		var subjects []*generatedTool
		var routes []routing.Route
		for i := range types {
			subjects = append(subjects, g.subject(fmt.Sprint("t", i)))
			routes = append(routes, subjects[i].route)
		}
		app := serveTools(t, mcp.Options{}, routes...)
		c, accepted := connectTools(t, app.App, era), 0
		for _, s := range subjects {
			listed := c.tools[s.name].InputSchema.(map[string]any)
			isPortable(t, listed)
			validator := validatorOf(listed)
			for range values {
				arguments := s.value().(map[string]any)
				sent := sortedJSON(arguments)
				var decoded any
				expect.Must(0, json.Unmarshal([]byte(sent), &decoded))
				bySchema := validator.Validate(decoded)

				w := httptest.NewRecorder()
				app.ServeHTTP(w, s.request(t.Context(), arguments))
				overHTTP := s.input()
				result, text := c.call(s.name, sent) // which checks the result against its schema
				asTool := s.input()
				if (bySchema == nil) != (overHTTP != nil) || result.IsError != (bySchema != nil) || !reflect.DeepEqual(overHTTP, asTool) || text != w.Body.String() {
					t.Fatalf("%s\n%s\nschema: %v\nHTTP: %s\ntool: %s", s.typ, sent, bySchema, w.Body, text)
				}
				if bySchema == nil {
					accepted++
					c.gives(s.name, sortedJSON(s.untidy(arguments, listed["properties"].(map[string]any))), text)
					if got := s.input(); !reflect.DeepEqual(got, asTool) {
						t.Fatalf("%s\n%s\nuntidy, it became %+v", s.typ, sent, got)
					}
				}
			}
		}
		if runs := types * values; accepted < runs/4 || accepted > runs*3/4 {
			t.Errorf("%d of %d were accepted, so one side is hardly tested", accepted, runs)
		}
	})
}
