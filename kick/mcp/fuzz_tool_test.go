package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// A fuzzReply is the answer to a call, a read or a list.
type fuzzReply struct {
	Error  *struct{ Code int }
	Result struct {
		IsError           bool
		Content, Contents []struct{ Text string }
		RequestState      string
		Tools             []struct {
			Name        string
			InputSchema any
		}
	}
}

// fuzzSend sends params with their bytes untouched. Nothing may be logged as an error.
func fuzzSend(t *testing.T, app toolApp, method, params string) (reply fuzzReply) {
	t.Helper()
	answer := (&sampleApp{App: app.App, server: app.server}).raw(t, kicktest.Modern).send(method, params)
	expect.Lacks(t, app.log.Take(), "level=ERROR")
	if err := json.Unmarshal([]byte(answer.text()), &reply); err != nil || reply.Error != nil && reply.Error.Code == -32603 {
		t.Fatalf("%s: %v", answer.text(), err)
	}
	return reply
}

// fuzzCall returns the text of a call's result. A call may fail only for a fault in its arguments.
func fuzzCall(t *testing.T, app toolApp, tool, arguments string) (text string, ok bool) {
	t.Helper()
	reply := fuzzSend(t, app, "tools/call", `"name":"`+tool+`","arguments":`+arguments)
	if len(reply.Result.Content) != 1 {
		t.Fatalf("%s gives %+v", arguments, reply)
	}
	var p problem.Problem
	if text = reply.Result.Content[0].Text; reply.Result.IsError && (json.Unmarshal([]byte(text), &p) != nil || p.Status != http.StatusUnprocessableEntity) {
		t.Fatalf("%s gives %s", arguments, text)
	}
	return text, !reply.Result.IsError
}

// fuzzObject reads text with all its digits, and skips what the endpoint itself refuses.
func fuzzObject(t *testing.T, text string) (object map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); !jsonx.Valid([]byte(text)) || decoder.Decode(&object) != nil || object == nil || strings.Count(text, "[")+strings.Count(text, "{") > 100 {
		t.Skip()
	}
	return object
}

// fuzzIsPlain reports whether value has none of the ways of leaving an argument out.
func fuzzIsPlain(value any) bool {
	var items []any
	switch value := value.(type) {
	case map[string]any:
		items = slices.Collect(maps.Values(value))
	case []any:
		if items = value; len(items) == 0 {
			return false
		}
	default:
		return value != nil && value != ""
	}
	return !slices.ContainsFunc(items, func(item any) bool { return !fuzzIsPlain(item) })
}

// FuzzToolArguments calls a route of a generated type as a tool and over HTTP.
func FuzzToolArguments(f *testing.F) {
	g := inputGenerator{rand.New(rand.NewPCG(9, 4))}
	var subjects []*generatedTool
	var routes []routing.Route
	for i := range 60 {
		s := g.subject(fmt.Sprint("t", i))
		subjects, routes = append(subjects, s), append(routes, s.route)
		f.Add(i, sortedJSON(s.value()), uint8(0), "a+b")
	}
	app, schemas := serveTools(f, mcp.Options{}, routes...), map[string]*jsonschema.Resolved{}

	f.Fuzz(func(t *testing.T, which int, sent string, at uint8, token string) {
		sent = fuzzPut(sent, at, token)
		if len(schemas) == 0 {
			for _, tool := range fuzzSend(t, app, "tools/list", "").Result.Tools {
				schemas[tool.Name] = validatorOf(tool.InputSchema)
			}
		}
		s, arguments := subjects[max(which, 0)%len(subjects)], fuzzObject(t, sent)
		text, ok := fuzzCall(t, app, s.name, sent)
		asTool := s.input()
		expect.Equal(t, asTool != nil, ok)

		var rounded any
		if json.Unmarshal([]byte(sent), &rounded) != nil || !fuzzIsPlain(arguments) || schemas[s.name].Validate(rounded) != nil {
			return // a call mends more than a request does
		}
		w := httptest.NewRecorder()
		app.ServeHTTP(w, s.request(t.Context(), arguments))
		if overHTTP := s.input(); !reflect.DeepEqual(overHTTP, asTool) && !strings.Contains(text, "must be one line") {
			t.Errorf("%s\nHTTP: %s\ntool: %s", s.typ, w.Body, text)
		}
	})
}

// FuzzUntidyArguments holds that mending arguments sets to null just what "clear" names,
// and lets nothing into a field that is not an argument.
func FuzzUntidyArguments(f *testing.F) {
	type place struct {
		City routing.Nullable[string] `json:"city"`
		Zip  routing.Nullable[int]    `json:"zip"`
	}
	type patch struct {
		Tags   []string                `query:"tag"`
		Force  bool                    `query:"force" tool:"-"`
		Owner  string                  `json:"owner" tool:"-"`
		Role   string                  `header:"Role"`
		Due    routing.Nullable[int]   `json:"due" tool:"when"`
		Home   routing.Nullable[place] `json:"home"`
		Work   *place                  `json:"work"`
		Counts map[string][]bool       `json:"counts"`
		Serial int64                   `json:"serial,string"`
	}
	var got patch
	take := func(_ context.Context, in patch) (string, error) { got = in; return "ok", nil }
	const given = `{"type":"object","properties":{"tag":{"type":"array"},"when":{"type":"integer"},"home":{"type":"object"},"clear":{}}}`
	app := serveTools(f, mcp.Options{}, routing.Patch("/a", take, toolNamed("a")),
		routing.Patch("/b", take, toolNamed("b"), routing.IgnoreUnknown), routing.Patch("/c", take, toolWithSchema("c", given)))
	f.Add(`{"tag":["a&force=1"],"when":"5","home":"{\"zip\":1.0}","clear":["home.city","work.zip"]}`, uint8(0), "home.zip")
	f.Add(`{"clear":"when","home":{"city":null,"zip":""},"counts":{"a":"[\"TRUE\"]"},"serial":7}`, uint8(0), "null")
	f.Add(`{"force":true,"owner":"x","Role":"x","due":null,"clear":"[\"home\",\"home.zip\"]"}`, uint8(0), "{}")
	f.Add(`{"clear":["when"],"work":{"city":"a"}}`, uint8(1), "home.zip")

	f.Fuzz(func(t *testing.T, sent string, at uint8, token string) {
		sent = fuzzPut(sent, at, token)
		var named []string
		listed := fuzzObject(t, sent)["clear"]
		text, isText := listed.(string)
		if !isText {
			text = sortedJSON(listed)
		}
		if json.Unmarshal([]byte(text), &named) != nil {
			named = []string{text}
		}
		for _, tool := range []string{"a", "b", "c"} {
			if _, ok := fuzzCall(t, app, tool, sent); !ok {
				continue
			}
			home, work := got.Home.Value, place{}
			if got.Work != nil {
				work = *got.Work
			}
			for name, isNull := range map[string]bool{
				"when": got.Due.Null, "home": got.Home.Null, "home.city": home.City.Null, "home.zip": home.Zip.Null, "work.city": work.City.Null, "work.zip": work.Zip.Null,
			} {
				if isNull != slices.Contains(named, name) && (!got.Home.Null || !strings.HasPrefix(name, "home.")) {
					t.Errorf("%s: %s is null: %t", tool, name, isNull)
				}
			}
			if got.Force || got.Owner != "" || got.Role != "" {
				t.Errorf("%s got %+v", tool, got)
			}
		}
	})
}

// FuzzToolPath holds that path arguments reach their own route as they were sent, exactly
// when the same values do over HTTP, and that no other route runs.
func FuzzToolPath(f *testing.F) {
	type visit struct{ Route, A, B string }
	var visits []visit
	var target string
	note := func(ctx context.Context, v visit) (string, error) {
		visits, target = append(visits, v), routing.Request(ctx).RequestURI
		return "ok", nil
	}
	patterns := []string{"/f/:a/:b", "/f/:a/tree/*", `/f/:a/x\:y/:b`}
	var routes []routing.Route
	for i, pattern := range patterns {
		routes = append(routes, routing.Get(pattern, func(ctx context.Context, in struct {
			A string `path:"a"`
		},
		) (string, error) {
			return note(ctx, visit{pattern, in.A, routing.Request(ctx).URL.Path})
		}, toolNamed(fmt.Sprint("t", i))))
	}
	routes[0] = routing.Get(patterns[0], func(ctx context.Context, in struct {
		A string `path:"a"`
		B string `path:"b"`
	},
	) (string, error) {
		return note(ctx, visit{patterns[0], in.A, "/f/" + in.A + "/" + in.B})
	}, toolNamed("t0"))
	for _, pattern := range []string{"/f", "/f/:a", "/f/all/:b", "/f/:a/new", "/f/:a/tree/raw/:b", "/f/:a/:b/log", "/*"} {
		routes = append(routes, routing.Get(pattern, func(ctx context.Context, _ routing.None) (string, error) { return note(ctx, visit{Route: pattern}) }))
	}
	app := serveTools(f, mcp.Options{}, routes...)
	get := func(t *testing.T, target string) []visit {
		visits = nil
		app.ServeHTTP(httptest.NewRecorder(), httptest.NewRequestWithContext(t.Context(), http.MethodGet, target, nil))
		return visits
	}
	f.Add("a/b", "50% é?#")
	f.Add("all", "raw/1")
	f.Add("%2F", "../new")

	f.Fuzz(func(t *testing.T, a, b string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) {
			t.Skip()
		}
		for i, pattern := range patterns {
			fill := func(a, b, rest string) string {
				return strings.NewReplacer(":a", a, ":b", b, "*", rest, `\`, "").Replace(pattern)
			}
			want, arguments := []visit{{pattern, a, fill(a, b, b)}}, map[string]string{"a": a, "b": b}
			if strings.HasSuffix(pattern, "*") {
				arguments = map[string]string{"a": a, "path": b}
			}
			overHTTP := get(t, fill(url.PathEscape(a), url.PathEscape(b), strings.ReplaceAll(url.PathEscape(b), "%2F", "/")))
			visits = nil
			text, ok := fuzzCall(t, app, fmt.Sprint("t", i), sortedJSON(arguments))
			if ok != slices.Equal(overHTTP, want) || ok && !slices.Equal(visits, want) || !ok && visits != nil {
				t.Fatalf("%s\nHTTP: %q\ntool: %q, %s", pattern, overHTTP, visits, text)
			}
			if ok && !slices.Equal(get(t, target), want) { // a handler that proxies passes this on
				t.Fatalf("%s: the request's own target %s leads to %q", pattern, target, visits)
			}
		}
	})
}
