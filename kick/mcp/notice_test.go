package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// eachEraInBubble runs test for each era in a bubble, where it can wait for all to be quiet.
func eachEraInBubble(t *testing.T, test func(*testing.T, kicktest.Era)) {
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		synctest.Test(t, func(t *testing.T) { test(t, era) })
	})
}

// noticeBox collects a client's notifications.
type noticeBox chan string

func newNoticeBox() noticeBox { return make(noticeBox, 100) }

func (h noticeBox) option(o *sdk.ClientOptions) {
	o.ResourceListChangedHandler = func(context.Context, *sdk.ResourceListChangedRequest) { h <- "resources" }
	o.PromptListChangedHandler = func(context.Context, *sdk.PromptListChangedRequest) { h <- "prompts" }
	o.ResourceUpdatedHandler = func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) {
		if _, leaked := r.Params.Meta["kick/host"]; leaked {
			h <- "a host"
		}
		h <- r.Params.URI
	}
	o.ProgressNotificationHandler = func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
		h <- fmt.Sprintf("%v:%v/%v%s", r.Params.ProgressToken, r.Params.Progress, r.Params.Total, r.Params.Message)
	}
	//nolint:staticcheck // deprecated, and still in use
	o.LoggingMessageHandler = func(_ context.Context, r *sdk.LoggingMessageRequest) {
		h <- fmt.Sprintf("%s:%v", r.Params.Level, r.Params.Data)
	}
}

// all returns what has come since it was last called.
func (h noticeBox) all() string {
	settle()
	var notices []string
	for len(h) > 0 {
		notices = append(notices, <-h)
	}
	return strings.Join(notices, " ")
}

// settle lets the bubble's clock pass the delay by which go-sdk merges list changes.
func settle() {
	synctest.Sleep(time.Second)
}

func TestChangingAProviderTellsClients(t *testing.T) {
	t.Parallel()
	eachEraInBubble(t, func(t *testing.T, era kicktest.Era) {
		app, server := bootPlain(t, mcp.Options{}, routing.Get("/a", gives("a"), mcp.Resource{URI: "r://route"}))
		heard := newNoticeBox()
		s := app.MCP(era, heard.option)
		settle()
		for _, uri := range []string{"r://first", "r://second"} {
			provideResources(t, server, mcp.NewResource(mcp.Resource{URI: uri}, gives("")))
			expect.Equal(t, heard.all(), "resources")
			expect.Contains(t, listedURIs(t, s), uri)
		}
		clash := mcp.ResourceProvider{Name: "test", Resources: []mcp.CustomResource{mcp.NewResource(mcp.Resource{URI: "r://route"}, gives(""))}}
		expect.Contains(t, fmt.Sprint(server.RegisterResourceProvider(clash)), "duplicate resource")
		expect.Equal(t, heard.all()+listedURIs(t, s), "r://route r://second")
		expect.Equal(t, fmt.Sprint(server.UnregisterResourceProvider("test"), server.UnregisterResourceProvider("test")), "true false")
		expect.Equal(t, heard.all()+" "+listedURIs(t, s), "resources r://route")

		providePrompts(t, server, mcp.NewPrompt(mcp.Prompt{Name: "p"}, gives(userSays("hi"))))
		expect.Equal(t, heard.all(), "prompts")
		expect.Equal(t, fmt.Sprint(server.UnregisterPromptProvider("test"), server.UnregisterPromptProvider("test")), "true false")
		expect.Equal(t, heard.all()+" "+getPrompt(t, s, "p", nil), `prompts -32602 unknown prompt "p"`)
	})
}

func subscribeTo(t *testing.T, app *kicktest.App, era kicktest.Era, uris ...string) (*kicktest.Session, noticeBox) {
	heard := newNoticeBox()
	s := app.MCP(era, heard.option)
	for _, uri := range uris {
		_ = s.SDK.Subscribe(t.Context(), &sdk.SubscribeParams{URI: uri}) // only 2025 has an error for a refusal
	}
	heard.all()
	return s, heard
}

func TestUpdatesStayOnTheirHostUntilUnsubscribed(t *testing.T) {
	t.Parallel()
	eachEraInBubble(t, func(t *testing.T, era kicktest.Era) {
		var server *mcp.Server
		touch := func(ctx context.Context, in byPathID) (string, error) {
			server.ResourceUpdated(ctx, "t://"+in.ID)
			return "", nil
		}
		app, server := bootPlain(t, mcp.Options{}, routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "t://{id}"}), routing.Post("/t/:id", touch))
		a, onA := subscribeTo(t, app.WithHost("a.test"), era, "t://1")
		_, onB := subscribeTo(t, app.WithHost("b.test"), era, "t://1")
		both := func() string { return onA.all() + "|" + onB.all() }

		app.WithHost("a.test:8080").Do(http.MethodPost, "/api/v1/t/1", nil)
		app.WithHost("b.test").Do(http.MethodPost, "/api/v1/t/2", nil)
		expect.Equal(t, both(), "t://1|")
		server.ResourceUpdatedOn("B.test", "t://1")
		expect.Equal(t, both(), "|t://1")
		server.ResourceUpdated(t.Context(), "t://1")
		expect.Equal(t, both(), "t://1|t://1")

		expect.Equal(t, a.SDK.Unsubscribe(t.Context(), &sdk.UnsubscribeParams{URI: "t://1"}), nil)
		settle()
		server.ResourceUpdatedOn("", "t://1")
		expect.Equal(t, both(), "|t://1")
	})
}

func TestAnUpdateFindsAnIPv6HostInAnySpelling(t *testing.T) {
	t.Parallel()
	eachEraInBubble(t, func(t *testing.T, era kicktest.Era) {
		app, server := bootPlain(t, mcp.Options{}, routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "t://{id}"}))
		_, heard := subscribeTo(t, app.WithHost("[::1]:3000"), era, "t://1")
		for host, want := range map[string]string{"::1": "t://1", "[::1]": "t://1", "[::1]:80": "t://1", "::2": ""} {
			server.ResourceUpdatedOn(host, "t://1")
			expect.Equal(t, host+" "+heard.all(), host+" "+want)
		}
	})
}

func TestSubscribingNeedsASuccessfulRead(t *testing.T) {
	t.Parallel()
	eachEraInBubble(t, func(t *testing.T, era kicktest.Era) {
		app, server := bootPlain(t, mcp.Options{Auth: &mcp.Auth{}, ResourceFilter: func(r mcp.ResourceSummary, _ mcp.Call) bool { return r.URI != "t://hidden" }})
		provideResources(t, server, mcp.NewResource(mcp.Resource{URI: "r://scoped", Scopes: []string{"read"}}, gives("")),
			mcp.NewResource(mcp.Resource{URI: "t://{id}"}, func(_ context.Context, in byID) (string, error) {
				if in.ID == "theirs" {
					return "", problem.New(http.StatusForbidden, "not yours")
				}
				return "", nil
			}))
		uris := []string{"r://scoped", "t://hidden", "t://theirs", "none://a", "t://mine"}
		_, heard := subscribeTo(t, app.As("bob"), era, uris...)
		for _, uri := range uris {
			server.ResourceUpdatedOn("", uri)
		}
		expect.Equal(t, heard.all(), "t://mine")
	})
}

func TestAStalledSubscriberHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{}, routing.Get("/t/:id", echoPathID, mcp.Resource{URI: "t://{id}"}))
	listen := func() func(string) {
		c, body := rawClientOf(t, app, kicktest.Modern).prepare("subscriptions/listen", `"notifications":{"resourceSubscriptions":["t://1"]}`)
		stream := c.open(http.MethodPost, body)
		t.Cleanup(func() { _ = stream.Close() })
		return func(method string) {
			for message := stream.next(); message != ""; message = stream.next() {
				if strings.Contains(message, method) {
					return
				}
			}
			t.Fatalf("the stream ended before %s", method)
		}
	}
	stalled, await := listen(), listen()
	stalled("acknowledged")
	await("acknowledged")
	for range 1000 { // more than a buffer would hide
		server.ResourceUpdatedOn("", "t://1")
		await("resources/updated")
	}
}

func TestEachListenOverStdioHasItsOwnNotices(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := bootSample(t, mcp.Options{})
		p := app.pipe(t, kicktest.Modern, "")
		told := func(change func()) (listens string) {
			change()
			settle()
			_, said := p.exchange("")
			for id := range 3 {
				listens += fmt.Sprint(strings.Count(said, fmt.Sprintf(`subscriptionId":%d`, id)))
			}
			return listens
		}
		update := func() { app.server.ResourceUpdatedOn("", "page://a") }
		for id := range 3 {
			p.exchange(rawRequest(kicktest.Modern, id, "subscriptions/listen", `"notifications":{"toolsListChanged":true,"resourceSubscriptions":["page://a"]}`))
		}
		told(func() {}) // of the tools that boot added
		for range 20 {  // notices merge only if they meet in the queue
			expect.Equal(t, told(update), "111")
			expect.Equal(t, told(func() { swapTool(t, app) }), "111")
		}
		p.exchange(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		expect.Equal(t, told(update), "101")
	})
}

func TestTheListensOfAStdioClientShareOneLimit(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		p := newSample(mcp.Options{}).boot(t, kick.Config{NoRequestLog: true}).pipe(t, kicktest.Modern, "")
		var uris []string
		for i := range 600 {
			uris = append(uris, fmt.Sprint("page://", i))
		}
		acknowledged := func(id int) int {
			_, said := p.exchange(rawRequest(kicktest.Modern, id, "subscriptions/listen", `"notifications":{"resourceSubscriptions":`+jsonOf(uris)+"}"))
			return strings.Count(said, "page://")
		}
		expect.Equal(t, [3]int{acknowledged(1), acknowledged(2), acknowledged(3)}, [3]int{600, 400, 0})
		p.exchange(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
		expect.Equal(t, acknowledged(4), 600)
	})
}

// talkative reports and logs, and then ends as its argument says.
func talkative(ctx context.Context, in byID) (string, error) {
	mcp.Progress(ctx, 0, 0, "")
	mcp.Progress(ctx, 1.5, 3, "\nhalf")
	mcp.Progress(ctx, 1, 3, "backwards")
	mcp.Progress(ctx, math.NaN(), 3, "")
	mcp.Log(ctx, slog.LevelDebug, "detail")
	mcp.Log(ctx, slog.LevelWarn, "careful")
	switch in.ID {
	case "error":
		return "", mcp.ToolError{Code: "failed", Message: "it failed"}
	case "question":
		return greetByName(ctx, routing.None{})
	}
	return "done", nil
}

func TestProgressAndLogsComeBeforeAnyEnding(t *testing.T) {
	t.Parallel()
	eachEraInBubble(t, func(t *testing.T, era kicktest.Era) {
		app, server := bootPlain(t, mcp.Options{}, routing.Post("/talk", talkative, toolNamed("route")))
		provideTools(t, server, mcp.NewTool(toolNamed("custom"), talkative))
		expect.Equal(t, app.Do(http.MethodPost, "/api/v1/talk", "{}").Body, "done")
		heard := newNoticeBox()
		s := app.MCP(era, heard.option, answeringInTurn(nil, jsonObject{"name": "Ada"}))
		heard.all()
		expect.Equal(t, s.Do("route", nil).Text, "done")
		expect.Equal(t, heard.all(), map[kicktest.Era]string{kicktest.Legacy: "warning:careful"}[era]) // a session begins at info

		if era == kicktest.Legacy {
			expect.Equal(t, s.SDK.SetLoggingLevel(t.Context(), &sdk.SetLoggingLevelParams{Level: "debug"}), nil) //nolint:staticcheck // deprecated, and still in use
		}
		const once = "p:0/0 p:1.5/3\nhalf debug:detail warning:careful"
		again := map[kicktest.Era]string{kicktest.Modern: " " + once, kicktest.Legacy: " debug:detail warning:careful"}[era] // one request's progress only rises
		for _, tool := range []string{"route", "custom"} {
			for ending, want := range map[string][2]string{"result": {"done", once}, "error": {"it failed", once}, "question": {"Hello, Ada", once + again}} {
				meta := sdk.Meta{"progressToken": "p"}
				if era == kicktest.Modern {
					meta["io.modelcontextprotocol/logLevel"] = "debug"
				}
				result, err := s.SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: byID{ending}, Meta: meta})
				expect.Contains(t, fmt.Sprint(jsonOf(result), err), want[0])
				expect.Equal(t, heard.all(), want[1])
			}
		}
	})
}

func TestAProtocolErrorCanFollowProgress(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/talk", talkative, toolNamed("talk")))
	_, err := app.MCP(kicktest.Modern).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "talk", Arguments: byID{"question"}, Meta: sdk.Meta{"progressToken": 1}})
	expect.Contains(t, refusalOf(nil, err), "-32021")
}

func TestMirroredHeadersMustRepeatTheirArguments(t *testing.T) {
	t.Parallel()
	type where struct {
		Region string `json:"region" mcpheader:"Region"`
		Shard  int    `query:"shard" mcpheader:"Shard"`
		Dry    bool   `json:"dry" mcpheader:"Dry"`
	}
	app, server := bootPlain(t, mcp.Options{}, routing.Post("/w", func(_ context.Context, in where) (string, error) { return fmt.Sprint(in), nil }, toolNamed("where")))
	for _, c := range []struct {
		header, value string
		arguments     jsonObject
		status        int
	}{
		{"Region", "eu", jsonObject{"region": "eu"}, 200}, {"Region", "=?base64?w6k=?=", jsonObject{"region": "é"}, 200},
		{"Shard", "7", jsonObject{"shard": 7}, 200}, {"Dry", "false", jsonObject{"dry": false}, 200}, {"Other", "x", jsonObject{"region": nil}, 200},
		{"Region", "us", jsonObject{"region": "eu"}, 400}, {"Other", "eu", jsonObject{"region": "eu"}, 400}, {"Region", "eu", nil, 400},
		{"Region", "é", jsonObject{"region": "é"}, 400}, {"Region", "=?base64?!?=", jsonObject{"region": "eu"}, 400}, {"Shard", "8", jsonObject{"shard": 7}, 400},
	} {
		got := rawClientOf(t, app, kicktest.Modern).with("Mcp-Param-"+c.header, c.value).send("tools/call", `"name":"where","arguments":`+jsonOf(c.arguments))
		if got.status != c.status || strings.Contains(got.text(), "-32020") != (c.status == 400) {
			t.Errorf("%+v: %d %s", c, got.status, got.text())
		}
	}
	untidy := `"name":"where","arguments":{"region":"eu"},"uri":5` // only go-sdk reads this one
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).send("tools/call", untidy).text(), "-32020")

	type ratio struct {
		Value float64 `json:"value" mcpheader:"Value"`
	}
	tool := mcp.NewTool(toolNamed("ratio"), func(context.Context, ratio) (string, error) { return "", nil })
	expect.Contains(t, fmt.Sprint(server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{tool}})), "cannot be mirrored")

	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era)
		s.ToolNames() // from which the client learns what to mirror
		expect.Equal(t, s.Do("where", `{"region":" é ","shard":7,"dry":true}`).Text, "{ é  7 true}")
	})
}

func TestAMirrorThatClientsWouldDropTheToolForIsRefused(t *testing.T) {
	t.Parallel()
	const mirrored = `{"type":"string","x-mcp-header":"Region"}`
	app, server := bootPlain(t, mcp.Options{})
	register := func(members string) error {
		tool := toolNamed("raw")
		tool.InputSchema = json.RawMessage(`{"type":"object",` + members + "}")
		return server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{
			mcp.NewTool(tool, func(context.Context, json.RawMessage) (string, error) { return "", nil }),
		}})
	}
	for _, members := range []string{
		`"x-mcp-header":"Region"`,
		`"properties":{"a":{"type":"array","items":` + mirrored + `}}`,
		`"properties":{"a":{"$ref":"#/$defs/a"}},"$defs":{"a":` + mirrored + `}`,
		`"anyOf":[{"properties":{"a":` + mirrored + `}}]`,
	} {
		expect.Contains(t, fmt.Sprint(register(members)), `x-mcp-header "Region"`, `"properties" alone`)
	}
	expect.NoError(t, register(`"properties":{"x-mcp-header":{"const":{"x-mcp-header":"Other"}},"a":{"type":"object","properties":{"b":`+mirrored+`}}}`))
	expect.Equal(t, fmt.Sprint(app.MCP(kicktest.Modern).ToolNames()), "[raw]")
}
