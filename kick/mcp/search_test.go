package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/otel"
	"github.com/kickgo/kickgo/kick/routing"
)

const searchFixed = "call_destructive_tool call_read_tool call_write_tool describe_tool"

// searchParams are those of a call of one of search mode's own tools that names another.
func searchParams(via, tool, arguments string) string {
	return fmt.Sprintf(`"name":%q,"arguments":{"name":%q,"arguments":%s}`, via, tool, arguments)
}

func (c rawClient) through(via, tool, arguments string) rawAnswer {
	c.t.Helper()
	return c.send("tools/call", searchParams(via, tool, arguments))
}

func TestSearchModeListsPinnedToolsAndItsOwn(t *testing.T) {
	t.Parallel()
	pinned := toolNamed("me")
	pinned.Pinned = true
	app := serveTools(t, mcp.Options{Search: mcp.NewSearch()}, routing.Get("/me", gives("ada"), pinned), routing.Get("/other", gives("other"), toolNamed("other")))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		c.lists(searchFixed + " me search_tools")
		for name, want := range map[string]string{
			"search_tools": "true false", "describe_tool": "true false", "call_read_tool": "true false",
			"call_write_tool": "false false", "call_destructive_tool": "false true",
		} {
			hints := c.tools[name].Annotations
			expect.Equal(t, name+" "+fmt.Sprint(hints.ReadOnlyHint, *hints.DestructiveHint), name+" "+want)
			validatorOf(c.tools[name].InputSchema)
		}
		c.gives("search_tools", `{"query":"me"}`, `{"tools":[{"name":"me","description":"For a test.","callWith":"call_read_tool"}]}`)
		expect.Contains(t, c.Do("describe_tool", `{"name":"other"}`).Text, `"inputSchema":`, `"readOnlyHint":true`, `"callWith":"call_read_tool"}`)
		expect.Contains(t, c.Do("other", nil).Text, "other") // a client that knows the name needs no detour
	})
}

func TestACallerToolRunsNothingBeyondItsAnnotations(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		effect := func(context.Context, routing.None) (int64, error) { return app.effects.Add(1), nil }
		add := toolNamed("add")
		add.Annotations.DestructiveHint = new(false)
		provideTools(t, app.server, mcp.NewTool(add, effect), mcp.NewTool(toolNamed("wipe"), effect))
		c, callers := app.raw(t, era).begin(), []string{"call_read_tool", "call_write_tool", "call_destructive_tool"}
		for least, tool := range []string{"secret", "add", "wipe"} {
			c.through("describe_tool", tool, "null").is(http.StatusOK, callers[least])
			for i, via := range callers {
				before, answer := app.effects.Load(), c.through(via, tool, "{}")
				if i >= least {
					expect.Lacks(t, answer.is(http.StatusOK, `"content"`).text(), "isError")
					continue
				}
				answer.is(http.StatusOK, `"isError":true`, "wrong_caller", "run it with "+callers[least])
				expect.Equal(t, app.effects.Load(), before)
			}
		}
		c.through("call_read_tool", "call_destructive_tool", `{"name":"wipe"}`).is(http.StatusOK, `"isError":true`, "call it directly")
		expect.Equal(t, app.effects.Load(), 3)
	})
}

func TestACallThroughSearchModeAnswersAsADirectOneDoes(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch(), Auth: sampleAuth()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		provideTools(t, app.server, mcp.NewTool(toolNamed("own"), func(ctx context.Context, in struct {
			N int64 `json:"n"`
		},
		) (string, error) {
			call, _ := mcp.CallFrom(ctx)
			return fmt.Sprint(call.Tool, in.N), nil
		}))
		c := app.raw(t, era).as("ada").begin()
		for _, call := range [][3]string{
			{"whoami", "{}", "Bearer ada"}, {"pay", "null", "paid"}, {"report", "{}", "notifications/progress"}, {"fail", "{}", "isError"},
			{"echo", `{"text":"hi"}`, "structuredContent"}, {"echo", `{"txet":"hi"}`, "did you mean"}, {"own", `{"n":"9007199254740993"}`, "own9007199254740993"},
		} {
			c := c.with("X-Request-Id", "same")
			direct := c.send("tools/call", fmt.Sprintf(`"name":%q,"arguments":%s`, call[0], call[1])).is(http.StatusOK, call[2])
			expect.Equal(t, c.through("call_destructive_tool", call[0], call[1]).text(), direct.text())
		}
	})
}

func TestAFilteredToolIsOneThatSearchModeDoesNotHave(t *testing.T) {
	t.Parallel()
	routes := table{
		routing.Get("/a", gives(1), mcp.Tool{Name: "a_apple", Description: "Apple."}),
		routing.Get("/b", gives(2), mcp.Tool{Name: "b_pear", Description: "Pear."}),
	}
	// Were it counted, this would make apples the more common, and so put pears first.
	hidden := routing.Post("/c", gives(3), mcp.Tool{Name: "secret", Description: "Apple.", Scopes: []string{"root"}, Pinned: true})
	options := mcp.Options{Search: mcp.NewSearch(), ToolFilter: func(tool mcp.ToolSummary, _ mcp.Call) bool {
		if tool.Name == "broken" {
			panic("private")
		}
		return tool.Name == "a_apple" || tool.Name == "b_pear"
	}}
	with := serveTools(t, options, append(routes, hidden, routing.Get("/d", gives(4), toolNamed("broken")))...)
	without := serveTools(t, options, routes...)
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		got, want := with.In(t).MCP(era), without.In(t).MCP(era)
		expect.Equal(t, fmt.Sprint(got.ToolNames()), fmt.Sprint(want.ToolNames()))
		for _, query := range []string{"secret", "broken", "apple pear"} {
			expect.Equal(t, fmt.Sprint(searchFor(got, query)), fmt.Sprint(searchFor(want, query)))
		}
		for via := range strings.FieldsSeq(searchFixed) {
			for _, name := range []string{"secret", "secrets", "broken"} {
				result := got.Do(via, map[string]string{"name": name})
				expect.Equal(t, result, want.Do(via, map[string]string{"name": name}))
				expect.Contains(t, result.Text, "unknown_tool")
			}
		}
	})
}

func TestAMissingScopeIsTheSame403ThroughSearchMode(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch(), Auth: sampleAuth()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		bob := app.raw(t, era).as("bob").begin()
		bob.send("tools/call", `"name":"search_tools","arguments":{"query":"pay"}`).is(http.StatusOK, `\"name\":\"pay\"`)
		direct, relayed := bob.call("pay"), bob.through("call_destructive_tool", "pay", "{}")
		relayed.challenges(http.StatusForbidden, direct.header.Get("WWW-Authenticate"))
		expect.Contains(t, relayed.header.Get("WWW-Authenticate"), "insufficient_scope", `scope="pay write"`)
		expect.Equal(t, relayed.text(), direct.text())
		bob.post("["+rawRequest(era, 1, "tools/call", searchParams("call_destructive_tool", "pay", "{}"))+"]").refused(http.StatusForbidden, "insufficient_scope")
		expect.Equal(t, app.effects.Load(), 0)
	})
}

func TestAToolThatMirrorsArgumentsStaysListedAndDirect(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		s := app.MCP(era)
		expect.Equal(t, slices.Contains(s.ToolNames(), "regional"), true)
		expect.Contains(t, s.Do("describe_tool", `{"name":"regional"}`).Text, `"callWith":"regional"`)
		expect.Contains(t, s.Do("call_destructive_tool", `{"name":"regional","arguments":{"region":"eu"}}`).Text, "must be called directly")
		expect.Equal(t, app.effects.Load(), 0)
	})
}

func TestAQuestionIsAskedThroughSearchMode(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		s := app.MCP(era, kicktest.Answering(func(string) (any, error) { return textBody{"Ada"}, nil }))
		expect.Equal(t, s.Do("call_destructive_tool", `{"name":"ask"}`), kicktest.Result{Text: `{"text":"Ada"}`})
	})
}

func TestStateIsBoundToTheToolAndArgumentsInsideTheCall(t *testing.T) {
	t.Parallel()
	app := newSample(mcp.Options{Search: mcp.NewSearch()})
	confirm := func(ctx context.Context, _ textBody) (string, error) {
		_, err := mcp.Elicit[struct{}](ctx, "sure", "Sure?")
		return "confirmed", err
	}
	provideTools(t, app.server, mcp.NewTool(toolNamed("one"), confirm), mcp.NewTool(toolNamed("two"), confirm))
	c := app.boot(t, kick.Config{}).raw(t, kicktest.Modern)
	var asked struct{ Result struct{ RequestState string } }
	expect.NoError(t, json.Unmarshal([]byte(c.through("call_destructive_tool", "one", `{"text":"a"}`).last()), &asked))
	answer := func(params string) string {
		return c.send("tools/call", fmt.Sprintf(`%s,"requestState":%q,"inputResponses":{"sure":{"action":"accept","content":{}}}`, params, asked.Result.RequestState)).text()
	}
	expect.Contains(t, answer(searchParams("call_destructive_tool", "two", `{"text":"a"}`)), "-32602")
	expect.Contains(t, answer(searchParams("call_destructive_tool", "one", `{"text":"b"}`)), "-32602")
	expect.Contains(t, answer(searchParams("call_read_tool", "one", `{"text":"a"}`)), "wrong_caller")
	expect.Contains(t, answer(searchParams("call_destructive_tool", "one", `"{ \"text\": \"a\" }"`)), "confirmed")
	expect.Contains(t, answer(`"name":"one","arguments":{"text":"a"}`), "confirmed")
}

func TestCancellingReachesTheRouteThroughSearchMode(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-app.started; cancel() }()
		_, err := app.MCP(era).SDK.CallTool(ctx, &sdk.CallToolParams{Name: "call_destructive_tool", Arguments: json.RawMessage(`{"name":"wait"}`)})
		expect.Equal(t, err != nil, true)
		expect.Equal(t, <-app.ended, context.Canceled)
	})
}

func TestATimeoutThroughSearchModeSpeaksOfTheToolThatRan(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
		synctest.Test(t, func(t *testing.T) {
			c := bootSample(t, mcp.Options{Search: mcp.NewSearch(), ToolTimeout: time.Second}).raw(t, era).begin()
			c.through("call_destructive_tool", "wait", "{}").is(http.StatusOK, "timeout", "may have completed")
		})
	}
}

func TestSearchModeMendsOrExplainsUntidyCalls(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		s := app.MCP(era)
		for _, c := range []struct {
			tool, arguments, want string
			fails                 bool
		}{
			{"call_destructive_tool", `{"name":"echo","arguments":" {\"text\":\"hi\"}"}`, `{"text":"hi"}`, false},
			{"call_destructive_tool", `{"name":"echo","arguments":""}`, `{"text":""}`, false},
			{"call_destructive_tool", `{"name":"echo","arguments":null,"unused":null}`, `{"text":""}`, false},
			{"call_destructive_tool", `{"name":"echo","text":"hi"}`, "takes only name and arguments", true},
			{"call_destructive_tool", `{"name":"echo","arguments":"{\"text\":\"a\",\"text\":\"b\"}"}`, "valid JSON", true},
			{"call_destructive_tool", `{"name":"echo","arguments":[1]}`, "must be a JSON object", true},
			{"call_destructive_tool", `{"name":"ecoh"}`, `did you mean \"echo\"`, true},
			{"call_read_tool", `{"name":5}`, "name is required", true},
			{"call_read_tool", `[]`, "must be a JSON object", true},
			{"describe_tool", `{}`, "name is required", true},
			{"search_tools", `{"query":" "}`, "query is required", true},
			{"search_tools", `{"query":"tool","limit":0}`, "from 1 to 50", true},
			{"search_tools", `{"query":"tool","limit":true}`, "from 1 to 50", true},
			{"search_tools", `{"query":"zebra"}`, `{"tools":[],"hint":`, false},
			{"search_tools", `{"query":"echo ` + strings.Repeat("é", 100_000) + `"}`, `"echo"`, false},
		} {
			result := s.Do(c.tool, c.arguments)
			expect.Contains(t, result.Text, c.want)
			expect.Equal(t, result.IsError, c.fails)
		}
		for limit, want := range map[string]int{`"2"`: 2, `3.0`: 3, `null`: 10} {
			expect.Equal(t, strings.Count(s.Do("search_tools", `{"query":"tool","limit":`+limit+`}`).Text, "callWith"), want)
		}
	})
}

func TestProvidersAreFoundWithoutTheListChanging(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		s := app.MCP(era)
		before := fmt.Sprint(s.ToolNames())
		expect.Equal(t, len(searchFor(s, "feed zebras")), 0)
		expect.NoError(t, app.server.RegisterProvider(mcp.ToolProvider{Name: "zoo", Tools: []mcp.CustomTool{mcp.NewTool(toolNamed("feed_zebra"), gives("fed"))}}))
		expect.Equal(t, fmt.Sprint(searchFor(s, "feed zebras")), "[feed_zebra]")
		expect.Contains(t, s.Do("call_destructive_tool", `{"name":"feed_zebra"}`).Text, "fed")
		expect.Equal(t, fmt.Sprint(s.ToolNames()), before)
		app.server.UnregisterProvider("zoo")
		expect.Equal(t, len(searchFor(s, "feed zebras")), 0)
		expect.Contains(t, s.Do("call_destructive_tool", `{"name":"feed_zebra"}`).Text, "unknown_tool")
	})
}

func TestLimitsLogsAndSpansAreThoseOfTheToolThatRan(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, direct := range []bool{true, false} {
			spans, log, server := tracetest.NewSpanRecorder(), new(testapp.Log), mcp.Adapter(mcp.Options{Name: "test", Search: mcp.NewSearch()})
			if !direct {
				mcp.WithoutDirectPath(server)
			}
			s := kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.NewTextHandler(log, nil))},
				[]kick.Module{table{routing.Get("/a", gives(1), toolNamed("count"))}.Module()}, server,
				middleware.Adapter(middleware.Options{RateLimit: middleware.Limits{PerAddress: middleware.Rate{Requests: 2, Per: time.Hour}}}),
				otel.Adapter(otel.Options{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))})).MCP(era)
			for range 2 {
				expect.Equal(t, s.Do("call_read_tool", `{"name":"count"}`).IsError, false)
			}
			expect.Contains(t, s.Do("call_read_tool", `{"name":"count"}`).Text, "rate_limited")
			var names string
			for _, span := range spans.Started() {
				names += fmt.Sprintln(span.Name(), span.Attributes())
			}
			expect.Equal(t, strings.Count(names, "tools/call count "), 3)
			expect.Contains(t, log.String(), "tool=count")
			expect.Lacks(t, names+log.String(), "call_read_tool")
		}
	})
}

func TestSearchModeWorksOverStdio(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := spawnChild(t, era, "search", "KICK_MCP_TOKEN=bob")
		c.ask(rawRequest(era, 1, "tools/call", `"name":"search_tools","arguments":{"query":"echo"}`), "call_destructive_tool")
		c.ask(rawRequest(era, 2, "tools/call", searchParams("call_destructive_tool", "echo", `{"text":"hi"}`)), `{"text":"hi"}`)
		c.ask(rawRequest(era, 3, "tools/call", searchParams("call_read_tool", "echo", "{}")), "wrong_caller")
		c.ask(rawRequest(era, 4, "tools/call", searchParams("call_destructive_tool", "pay", "{}")), `"error"`, "insufficient_scope", "pay write")
	})
}

func TestSearchModeMistakesStopBoot(t *testing.T) {
	t.Parallel()
	for want, search := range map[string]*mcp.Search{`duplicate tool: "search_tools"`: mcp.NewSearch(), "mcp.NewSearch()": {}} {
		_, err := kick.Bootstrap([]kick.Module{table{routing.Get("/a", gives(1), toolNamed("search_tools"))}.Module()}, mcp.Adapter(mcp.Options{Name: "test", Search: search}))
		expect.Contains(t, fmt.Sprint(err), want, "search_test.go:")
	}
}
