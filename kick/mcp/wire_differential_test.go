package mcp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

// A generatedObject is a JSON object whose values are raw text or other objects, so it can be malformed.
type generatedObject map[string]any

func (o generatedObject) String() string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		members = append(members, fmt.Sprintf(`"%s":%s`, name, o[name]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func pickFrom[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// generateRequest returns a request that is clean but for the given number of changes.
func generateRequest(random *rand.Rand, c rawClient, changes int) (rawClient, string) {
	const prefix = "io.modelcontextprotocol/"
	pick := func(from ...string) string { return pickFrom(random, from...) }
	meta, capabilities, info := generatedObject{}, generatedObject{}, generatedObject{"name": `"raw"`, "version": `"1"`}
	params := generatedObject{"_meta": meta}
	method, name := pick("tools/call", "tools/call", "tools/call", "resources/read", "prompts/get", "list"), ""
	switch method {
	case "list":
		method = pick("tools/list", "resources/list", "resources/templates/list", "prompts/list")
	case "prompts/get":
		name = pick("greet", "greet", "greet", "greet", "bill", "secret", "ask", "unknown")
		if params["name"] = strconv.Quote(name); random.IntN(5) > 0 {
			params["arguments"] = pick(`{}`, `{"text":"<é\n\u2028>"}`, `{ "times" : "2", "text" : "" }`, `{"times":"9"}`, `{"times":"x","text":"a"}`, `{"texy":"a"}`, `{"z":"1","times":"x","a":"2"}`)
		}
		if changes > 0 && random.IntN(3) == 0 {
			changes--
			params["arguments"] = pick(`{"times":2}`, `{"text":null}`, `{"text":"a","times":true}`, `{"text":["a"]}`, `{"text":{"a":"b"}}`, `["a"]`, `"a"`, `null`)
		}
	case "tools/call":
		name = pick("echo", "echo", "whoami", "pay", "secret", "unknown", "fail", "panic", "report", "report", "ask", "ask", "regional")
		params["name"] = strconv.Quote(name)
		if name == "echo" || name == "regional" {
			params["arguments"] = pick(`{}`, `{"text":"<é\n\u2028>"}`, `{"text":5}`, `{ "texy" : 9007199254740993 }`, `{"text":"clientInfo"}`, `{"region":"eu"}`)
		}
	case "resources/read":
		name = pick("note://readme", "note://ledger", "note://secret", "note://fail", "note://report", "page://one", "page://missing", "unknown")
		params["uri"] = strconv.Quote(name)
	}
	message := generatedObject{"jsonrpc": `"2.0"`, "id": pick("1", "0", "-5", `"a"`, `""`, `"\u00e9<"`, "123456789012345"), "method": strconv.Quote(method), "params": params}
	if random.IntN(2) == 0 {
		meta["progressToken"] = pick("1", `"p"`, "0", `""`)
	}
	if c.era == kicktest.Modern {
		meta[prefix+"protocolVersion"], meta[prefix+"clientCapabilities"], meta[prefix+"clientInfo"] = `"2026-07-28"`, capabilities, info
		meta[prefix+"logLevel"] = pick(`"debug"`, `"error"`)
		if random.IntN(2) == 0 {
			capabilities["elicitation"] = pick(`{}`, `{"form":{}}`, `{"url":{}}`)
		}
		c = c.with("Mcp-Method", method).with("Mcp-Name", name)
	}

	odd := func(o generatedObject, names ...string) {
		if name := pick(names...); random.IntN(6) == 0 {
			delete(o, name)
		} else {
			o[name] = pick("null", "null", "true", "5", "-0", "1.5", "1e2", "9007199254740993", `""`, `"x"`, `"2025-11-25"`, `"2099-01-01"`, `"debug"`,
				"[]", "[1]", "{}", "{}", `{"x":1}`, `{"x":1,"x":2}`, `{"form":5}`, `{"listChanged":"x"}`, `"\ud800"`, "\"\xff\"")
		}
	}
	header := func(name string, values ...string) {
		if random.IntN(6) == 0 {
			c = c.with(name)
		} else {
			c = c.with(name, strings.Split(pick(values...), "|")...)
		}
	}
	wrap := "%s"
	encoded := base64.StdEncoding.EncodeToString([]byte(name))
	for range changes {
		pickFrom(random,
			func() {
				odd(message, "id", "id", "jsonrpc", "method", "params", "result", "error", "ID", "Method", "other")
			},
			func() {
				odd(params, "name", "uri", "arguments", "_meta", "cursor", "requestState", "inputResponses", "ref", "requestId", "Name", "Arguments", "Cursor", "task")
			},
			func() {
				odd(meta, "progressToken", "ProgressToken", "traceparent", prefix+"protocolVersion", prefix+"clientInfo", prefix+`client\u0049nfo`,
					prefix+"clientCapabilities", prefix+"logLevel", prefix+"loglevel")
			},
			func() {
				odd(capabilities, "elicitation", "Elicitation", "sampling", "roots", "Roots", "experimental", "extensions", "other")
			},
			func() { odd(info, "name", "Name", "version", "icons", "title", "other") },
			func() {
				message["method"] = pick(`"ping"`, `"resources/list"`, `"prompts/list"`, `"prompts/get"`, `"Tools/Call"`, `"tools\/call"`, `"tools/list"`)
			},
			func() {
				header("Mcp-Protocol-Version", "2026-07-28", "2025-11-25", "2025-03-26", "2024-11-05", "2099-01-01", "1999", "x", "", "2026-07-28|2025-11-25")
			},
			func() {
				header("Accept", "*/*", "application/json", "text/event-stream", "text/*, application/*", "application/json|text/event-stream", "APPLICATION/JSON;q=1,text/event-stream", "")
			},
			func() {
				header("Content-Type", "Application/JSON; charset=UTF-8", "application/json; charset", "application/json;", "application/x+json", "text/plain", "text/plain|application/json")
			},
			func() {
				header("Mcp-Name", "whoami", "=?base64?"+encoded+"?=", "=?base64?"+encoded+"!?=", "", name+"|other")
			},
			func() {
				header(pick("Mcp-Method", "Last-Event-Id", "Mcp-Param-Region", "Mcp-Session-Id"), "tools/list", "eu", "")
			},
			func() { header("Authorization", "Bearer eve", "Bearer error", "bearer ada-renewed", "Bearer bob") },
			func() { wrap = pick("[%s]", "\xef\xbb\xbf%s", " \r\n%s\n", "%s}", "%s{}", "%.40s") },
		)()
	}
	return c, fmt.Sprintf(wrap, message)
}

// outcomeOf posts a request, answers any question that comes back on its stream, and
// returns all that a client could tell the answer by.
func outcomeOf(c rawClient, body string) (outcome string, answer rawAnswer) {
	s := c.open(http.MethodPost, body)
	defer s.Close()
	outcome = strconv.Itoa(s.status)
	for _, name := range []string{"WWW-Authenticate", "Retry-After", "Allow", "Mcp-Session-Id", "Mcp-Protocol-Version", "X-Request-Id"} {
		outcome += fmt.Sprintf(" %q", s.header.Values(name))
	}
	if s.status != http.StatusOK { // a success can be JSON or a stream of it
		outcome += " " + s.header.Get("Content-Type")
	}
	for text := s.next(); text != ""; text = s.next() {
		s.messages = append(s.messages, text)
		outcome += "\n" + canonicalForm(text, func(reply string) { c.post(reply) })
	}
	return outcome, s.rawAnswer
}

// canonicalForm returns a message in a form that can be compared, and replies if it is a question.
func canonicalForm(text string, reply func(string)) string {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return text
	}
	if message, _ := value.(map[string]any); message["method"] == "elicitation/create" {
		reply(fmt.Sprintf(`{"jsonrpc":"2.0","id":%v,"result":{"action":"accept","content":{"text":"Ada"}}}`, message["id"]))
		delete(message, "id")
	}
	canonical, _ := json.Marshal(value)
	return statePattern.ReplaceAllString(string(canonical), "")
}

// bootTwins returns an app with the direct path and one without, neither of them booted.
func bootTwins(t testing.TB, stateless bool) [2]*sampleApp {
	t.Helper()
	shown := func(name string, call mcp.Call) bool {
		return !strings.HasSuffix(name, "secret") || call.Principal.Subject == "ada"
	}
	options := mcp.Options{
		Auth: sampleAuth(), Stateless: stateless,
		ToolFilter:     func(tool mcp.ToolSummary, call mcp.Call) bool { return shown(tool.Name, call) },
		ResourceFilter: func(r mcp.ResourceSummary, call mcp.Call) bool { return shown(r.URI, call) },
		PromptFilter:   func(p mcp.PromptSummary, call mcp.Call) bool { return shown(p.Name, call) },
	}
	type greeting struct {
		Text  string `json:"text"`
		Times int    `json:"times" default:"1" validate:"max=5"`
	}
	apps := [2]*sampleApp{newSample(options), newSample(options)}
	mcp.WithoutDirectPath(apps[1].server)
	for _, app := range apps {
		greet := func(_ context.Context, in greeting) ([]mcp.Message, error) {
			app.effects.Add(1)
			return userSays(fmt.Sprint(in)), nil
		}
		providePrompts(t, app.server,
			mcp.NewPrompt(mcp.Prompt{Name: "greet"}, greet), mcp.NewPrompt(mcp.Prompt{Name: "secret"}, greet),
			mcp.NewPrompt(mcp.Prompt{Name: "bill", Scopes: []string{"pay"}}, greet),
			mcp.NewPrompt(mcp.Prompt{Name: "ask"}, func(ctx context.Context, _ greeting) ([]mcp.Message, error) {
				reply, err := mcp.Elicit[textBody](ctx, "name", "Your name?")
				return userSays(reply.Text), err
			}))
	}
	return apps
}

// A methodTally counts the requests that took the direct path, by method.
type methodTally map[string]int

var methodPattern = regexp.MustCompile(`"method":"([^"]*)"`)

func (g methodTally) add(body string) { g[methodPattern.FindStringSubmatch(body)[1]]++ }

func (g methodTally) hasEveryMethod(t *testing.T) {
	t.Helper()
	for _, method := range []string{"tools/call", "resources/read", "prompts/get", "tools/list", "resources/list", "resources/templates/list", "prompts/list"} {
		if g[method] == 0 {
			t.Errorf("no %s took the direct path: %v", method, g)
		}
	}
}

// statePattern matches signed state, which is new each time.
var statePattern = regexp.MustCompile(`"requestState":"[^"]+"`)

var endpointModes = []struct {
	era       kicktest.Era
	stateless bool
}{{kicktest.Modern, false}, {kicktest.Modern, true}, {kicktest.Legacy, false}, {kicktest.Legacy, true}, {"2025-03-26", false}}

func TestTheDirectPathAndGoSDKGiveTheSameAnswers(t *testing.T) {
	t.Parallel()
	const requests = 700
	for i, mode := range endpointModes {
		t.Run(fmt.Sprint(mode), func(t *testing.T) {
			t.Parallel()
			apps := bootTwins(t, mode.stateless)
			var clients [2][2]rawClient
			for path, app := range apps {
				c := app.boot(t, kick.Config{NoRequestLog: true}).raw(t, mode.era).with("X-Request-Id", "same")
				clients[path] = [2]rawClient{c.as("ada").begin(), c.as("bob").begin()}
			}

			direct := methodTally{}
			for n := range requests {
				var outcomes [2]string
				var answers [2]rawAnswer
				var c rawClient
				var body string
				changes := n % 4
				for path := range apps {
					random := rand.New(rand.NewPCG(uint64(i), uint64(n))) //nolint:gosec // neither is negative
					c, body = generateRequest(random, pickFrom(random, clients[path][:]...), changes)
					outcomes[path], answers[path] = outcomeOf(c, body)
				}
				if outcomes[0] != outcomes[1] || apps[0].effects.Load() != apps[1].effects.Load() {
					t.Fatalf("request %d: %v\n%s\n\ndirect: %s\n\ngo-sdk: %s", n, c.header, body, outcomes[0], outcomes[1])
				}
				if a := answers[0]; len(a.messages) == 1 && strings.Contains(a.text(), `"result":`) {
					expect.Equal(t, answers[1].header.Get("Content-Type"), "text/event-stream")
					if a.header.Get("Content-Type") == "application/json" {
						direct.add(body)
					} else if changes == 0 {
						t.Fatalf("a clean request went through go-sdk: %v\n%s", c.header, body)
					}
				}
			}
			direct.hasEveryMethod(t)
		})
	}
}

func TestGoSDKsOwnClientTakesTheDirectPath(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy, "2025-06-18", "2025-03-26"} {
		for _, stateless := range []bool{false, true} {
			var mu sync.Mutex
			var types []string
			record := func(next echo.HandlerFunc) echo.HandlerFunc {
				return func(c echo.Context) error {
					if c.Path() == "/mcp" && c.Request().Method == http.MethodPost {
						c.Response().Before(func() {
							mu.Lock()
							defer mu.Unlock()
							types = append(types, c.Response().Header().Get("Content-Type"))
						})
					}
					return next(c)
				}
			}
			app := newSample(mcp.Options{Path: "/mcp", Stateless: stateless, Auth: sampleAuth()}).boot(t, kick.Config{Middleware: []echo.MiddlewareFunc{record}})
			s := app.As("ada").MCP(era, kicktest.Answering(func(string) (any, error) { return nil, mcp.ErrDeclined }))
			s.ToolNames()
			s.Read("page://one")
			s.Call("pay", nil)
			s.Call("regional", `{"region":"é"}`)
			withToken := &sdk.CallToolParams{Name: "echo", Arguments: textBody{"hi"}}
			withToken.SetProgressToken(1)
			_, err := s.SDK.CallTool(t.Context(), withToken)
			expect.NoError(t, err)

			mu.Lock()
			expect.Equal(t, strings.Join(types[len(types)-5:], ""), strings.Repeat("application/json", 5))
			mu.Unlock()
		}
	}
}
