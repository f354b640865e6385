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

func (c gateClient) through(via, tool, arguments string) gateAnswer {
	c.t.Helper()
	return c.send("tools/call", searchParams(via, tool, arguments))
}

func TestSearchModeListsPinnedToolsAndItsOwn(t *testing.T) {
	t.Parallel()
	pinned := toolMark("me")
	pinned.Pinned = true
	app := toolServe(t, mcp.Options{Search: mcp.NewSearch()}, routing.Get("/me", toolGives("ada"), pinned), routing.Get("/other", toolGives("other"), toolMark("other")))
	toolEras(t, app.App, func(t *testing.T, c toolClient) {
		c.lists(searchFixed + " me search_tools")
		for name, want := range map[string]string{
			"search_tools": "true false", "describe_tool": "true false", "call_read_tool": "true false",
			"call_write_tool": "false false", "call_destructive_tool": "false true",
		} {
			hints := c.tools[name].Annotations
			toolEqual(t, name+" "+fmt.Sprint(hints.ReadOnlyHint, *hints.DestructiveHint), name+" "+want)
			toolValidator(c.tools[name].InputSchema)
		}
		c.gives("search_tools", `{"query":"me"}`, `{"tools":[{"name":"me","description":"For a test.","callWith":"call_read_tool"}]}`)
		toolHolds(t, c.Call("describe_tool", `{"name":"other"}`).Text, `"inputSchema":`, `"readOnlyHint":true`, `"callWith":"call_read_tool"}`)
		toolHolds(t, c.Call("other", nil).Text, "other") // a client that knows the name needs no detour
	})
}

func TestACallerToolRunsNothingBeyondItsAnnotations(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		effect := func(context.Context, routing.None) (int64, error) { return app.effects.Add(1), nil }
		add := askTool("add")
		add.Annotations.DestructiveHint = new(false)
		askProvide(t, app.server, mcp.NewTool(add, effect), mcp.NewTool(askTool("wipe"), effect))
		c, callers := app.raw(t, era).begin(), []string{"call_read_tool", "call_write_tool", "call_destructive_tool"}
		for least, tool := range []string{"secret", "add", "wipe"} {
			c.through("describe_tool", tool, "null").is(http.StatusOK, callers[least])
			for i, via := range callers {
				before, answer := app.effects.Load(), c.through(via, tool, "{}")
				if i >= least {
					toolLacks(t, answer.is(http.StatusOK, `"content"`).text(), "isError")
					continue
				}
				answer.is(http.StatusOK, `"isError":true`, "wrong_caller", "run it with "+callers[least])
				gateEqual(t, app.effects.Load(), before)
			}
		}
		c.through("call_read_tool", "call_destructive_tool", `{"name":"wipe"}`).is(http.StatusOK, `"isError":true`, "call it directly")
		gateEqual(t, app.effects.Load(), 3)
	})
}

func TestACallThroughSearchModeAnswersAsADirectOneDoes(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch(), Auth: gateAuth()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		askProvide(t, app.server, mcp.NewTool(askTool("own"), func(ctx context.Context, in struct {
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
			gateEqual(t, c.through("call_destructive_tool", call[0], call[1]).text(), direct.text())
		}
	})
}

func TestAFilteredToolIsOneThatSearchModeDoesNotHave(t *testing.T) {
	t.Parallel()
	routes := toolRoutes{
		routing.Get("/a", toolGives(1), mcp.Tool{Name: "a_apple", Description: "Apple."}),
		routing.Get("/b", toolGives(2), mcp.Tool{Name: "b_pear", Description: "Pear."}),
	}
	// Were it counted, this would make apples the more common, and so put pears first.
	hidden := routing.Post("/c", toolGives(3), mcp.Tool{Name: "secret", Description: "Apple.", Scopes: []string{"root"}, Pinned: true})
	options := mcp.Options{Search: mcp.NewSearch(), ToolFilter: func(tool mcp.ToolSummary, _ mcp.Call) bool {
		if tool.Name == "broken" {
			panic("private")
		}
		return tool.Name == "a_apple" || tool.Name == "b_pear"
	}}
	with := toolServe(t, options, append(routes, hidden, routing.Get("/d", toolGives(4), toolMark("broken")))...)
	without := toolServe(t, options, routes...)
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		got, want := with.In(t).MCP(era), without.In(t).MCP(era)
		toolEqual(t, fmt.Sprint(got.ToolNames()), fmt.Sprint(want.ToolNames()))
		for _, query := range []string{"secret", "broken", "apple pear"} {
			toolEqual(t, fmt.Sprint(searchFor(got, query)), fmt.Sprint(searchFor(want, query)))
		}
		for via := range strings.FieldsSeq(searchFixed) {
			for _, name := range []string{"secret", "secrets", "broken"} {
				result := got.Call(via, map[string]string{"name": name})
				toolEqual(t, result, want.Call(via, map[string]string{"name": name}))
				toolHolds(t, result.Text, "unknown_tool")
			}
		}
	})
}

func TestAMissingScopeIsTheSame403ThroughSearchMode(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch(), Auth: gateAuth()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		bob := app.raw(t, era).as("bob").begin()
		bob.send("tools/call", `"name":"search_tools","arguments":{"query":"pay"}`).is(http.StatusOK, `\"name\":\"pay\"`)
		direct, relayed := bob.call("pay"), bob.through("call_destructive_tool", "pay", "{}")
		relayed.challenges(http.StatusForbidden, direct.header.Get("WWW-Authenticate"))
		gateHas(t, relayed.header.Get("WWW-Authenticate"), "insufficient_scope", `scope="pay write"`)
		gateEqual(t, relayed.text(), direct.text())
		bob.post("["+gateMessage(era, 1, "tools/call", searchParams("call_destructive_tool", "pay", "{}"))+"]").refused(http.StatusForbidden, "insufficient_scope")
		gateEqual(t, app.effects.Load(), 0)
	})
}

func TestAToolThatMirrorsArgumentsStaysListedAndDirect(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		s := app.MCP(era)
		gateEqual(t, slices.Contains(s.ToolNames(), "regional"), true)
		gateHas(t, s.Call("describe_tool", `{"name":"regional"}`).Text, `"callWith":"regional"`)
		gateHas(t, s.Call("call_destructive_tool", `{"name":"regional","arguments":{"region":"eu"}}`).Text, "must be called directly")
		gateEqual(t, app.effects.Load(), 0)
	})
}

func TestAQuestionIsAskedThroughSearchMode(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		s := app.MCP(era, kicktest.Answering(func(string) (any, error) { return gateText{"Ada"}, nil }))
		gateEqual(t, s.Call("call_destructive_tool", `{"name":"ask"}`), kicktest.Result{Text: `{"text":"Ada"}`})
	})
}

func TestStateIsBoundToTheToolAndArgumentsInsideTheCall(t *testing.T) {
	t.Parallel()
	app := gateNew(mcp.Options{Search: mcp.NewSearch()})
	confirm := func(ctx context.Context, _ gateText) (string, error) {
		_, err := mcp.Elicit[struct{}](ctx, "sure", "Sure?")
		return "confirmed", err
	}
	askProvide(t, app.server, mcp.NewTool(askTool("one"), confirm), mcp.NewTool(askTool("two"), confirm))
	c := app.boot(t, kick.Config{}).raw(t, kicktest.Modern)
	var asked struct{ Result struct{ RequestState string } }
	gateMust(t, json.Unmarshal([]byte(c.through("call_destructive_tool", "one", `{"text":"a"}`).last()), &asked))
	answer := func(params string) string {
		return c.send("tools/call", fmt.Sprintf(`%s,"requestState":%q,"inputResponses":{"sure":{"action":"accept","content":{}}}`, params, asked.Result.RequestState)).text()
	}
	gateHas(t, answer(searchParams("call_destructive_tool", "two", `{"text":"a"}`)), "-32602")
	gateHas(t, answer(searchParams("call_destructive_tool", "one", `{"text":"b"}`)), "-32602")
	gateHas(t, answer(searchParams("call_read_tool", "one", `{"text":"a"}`)), "wrong_caller")
	gateHas(t, answer(searchParams("call_destructive_tool", "one", `"{ \"text\": \"a\" }"`)), "confirmed")
	gateHas(t, answer(`"name":"one","arguments":{"text":"a"}`), "confirmed")
}

func TestCancellingReachesTheRouteThroughSearchMode(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-app.started; cancel() }()
		_, err := app.MCP(era).SDK.CallTool(ctx, &sdk.CallToolParams{Name: "call_destructive_tool", Arguments: json.RawMessage(`{"name":"wait"}`)})
		gateEqual(t, err != nil, true)
		gateEqual(t, <-app.ended, context.Canceled)
	})
}

func TestATimeoutThroughSearchModeSpeaksOfTheToolThatRan(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
		synctest.Test(t, func(t *testing.T) {
			c := gateBoot(t, mcp.Options{Search: mcp.NewSearch(), ToolTimeout: time.Second}).raw(t, era).begin()
			c.through("call_destructive_tool", "wait", "{}").is(http.StatusOK, "timeout", "may have completed")
		})
	}
}

func TestSearchModeMendsOrExplainsUntidyCalls(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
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
			result := s.Call(c.tool, c.arguments)
			gateHas(t, result.Text, c.want)
			gateEqual(t, result.IsError, c.fails)
		}
		for limit, want := range map[string]int{`"2"`: 2, `3.0`: 3, `null`: 10} {
			gateEqual(t, strings.Count(s.Call("search_tools", `{"query":"tool","limit":`+limit+`}`).Text, "callWith"), want)
		}
	})
}

func TestProvidersAreFoundWithoutTheListChanging(t *testing.T) {
	t.Parallel()
	gateEachPath(t, mcp.Options{Search: mcp.NewSearch()}, func(t *testing.T, app *gateApp, era kicktest.Era) {
		s := app.MCP(era)
		before := fmt.Sprint(s.ToolNames())
		gateEqual(t, len(searchFor(s, "feed zebras")), 0)
		gateMust(t, app.server.RegisterProvider(mcp.ToolProvider{Name: "zoo", Tools: []mcp.CustomTool{mcp.NewTool(toolMark("feed_zebra"), toolGives("fed"))}}))
		gateEqual(t, fmt.Sprint(searchFor(s, "feed zebras")), "[feed_zebra]")
		gateHas(t, s.Call("call_destructive_tool", `{"name":"feed_zebra"}`).Text, "fed")
		gateEqual(t, fmt.Sprint(s.ToolNames()), before)
		app.server.UnregisterProvider("zoo")
		gateEqual(t, len(searchFor(s, "feed zebras")), 0)
		gateHas(t, s.Call("call_destructive_tool", `{"name":"feed_zebra"}`).Text, "unknown_tool")
	})
}

func TestLimitsLogsAndSpansAreThoseOfTheToolThatRan(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for _, direct := range []bool{true, false} {
			spans, log, server := tracetest.NewSpanRecorder(), new(gateLog), mcp.Adapter(mcp.Options{Name: "test", Search: mcp.NewSearch()})
			if !direct {
				mcp.WithoutDirectPath(server)
			}
			s := kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.NewTextHandler(log, nil))},
				[]kick.Module{toolRoutes{routing.Get("/a", toolGives(1), toolMark("count"))}.module()}, server,
				middleware.Adapter(middleware.Options{RateLimit: middleware.Limits{PerAddress: middleware.Rate{Requests: 2, Per: time.Hour}}}),
				otel.Adapter(otel.Options{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans))})).MCP(era)
			for range 2 {
				toolEqual(t, s.Call("call_read_tool", `{"name":"count"}`).IsError, false)
			}
			toolHolds(t, s.Call("call_read_tool", `{"name":"count"}`).Text, "rate_limited")
			var names string
			for _, span := range spans.Started() {
				names += fmt.Sprintln(span.Name(), span.Attributes())
			}
			toolEqual(t, strings.Count(names, "tools/call count "), 3)
			toolHolds(t, log.String(), "tool=count")
			toolLacks(t, names+log.String(), "call_read_tool")
		}
	})
}

func TestSearchModeWorksOverStdio(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := gateSpawn(t, era, "search", "KICK_MCP_TOKEN=bob")
		c.ask(gateMessage(era, 1, "tools/call", `"name":"search_tools","arguments":{"query":"echo"}`), "call_destructive_tool")
		c.ask(gateMessage(era, 2, "tools/call", searchParams("call_destructive_tool", "echo", `{"text":"hi"}`)), `{"text":"hi"}`)
		c.ask(gateMessage(era, 3, "tools/call", searchParams("call_read_tool", "echo", "{}")), "wrong_caller")
		c.ask(gateMessage(era, 4, "tools/call", searchParams("call_destructive_tool", "pay", "{}")), `"error"`, "insufficient_scope", "pay write")
	})
}

func TestSearchModeMistakesStopBoot(t *testing.T) {
	t.Parallel()
	for want, search := range map[string]*mcp.Search{`duplicate tool: "search_tools"`: mcp.NewSearch(), "mcp.NewSearch()": {}} {
		_, err := kick.Bootstrap([]kick.Module{toolRoutes{routing.Get("/a", toolGives(1), toolMark("search_tools"))}.module()}, mcp.Adapter(mcp.Options{Name: "test", Search: search}))
		toolHolds(t, fmt.Sprint(err), want, "search_test.go:")
	}
}
