package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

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
		Auth: sampleAuth(), Stateless: stateless, Description: "<é>", Instructions: "Greet first.", Cache: mcp.Cache{TTL: time.Minute},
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
		suggest := func(_ context.Context, typed mcp.Completion) ([]string, error) {
			app.effects.Add(1)
			return []string{fmt.Sprintf("%#v", typed)}, nil
		}
		providePrompts(t, app.server,
			mcp.NewPrompt(mcp.Prompt{Name: "greet", Complete: suggest}, greet), mcp.NewPrompt(mcp.Prompt{Name: "secret", Complete: suggest}, greet),
			mcp.NewPrompt(mcp.Prompt{Name: "bill", Scopes: []string{"pay"}, Complete: suggest}, greet),
			mcp.NewPrompt(mcp.Prompt{Name: "unverified"}, func(ctx context.Context, _ greeting) ([]mcp.Message, error) {
				return userSays(string(mcp.UnverifiedResponse(ctx, "name"))), nil
			}),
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

func (g methodTally) add(body string) {
	if g[methodPattern.FindStringSubmatch(body)[1]]++; statePattern.MatchString(body) {
		g["answer"]++
	}
}

// hasEveryMethod checks for those of both eras, and on 2026-07-28 for modern too.
func (g methodTally) hasEveryMethod(t *testing.T, era kicktest.Era, modern ...string) {
	t.Helper()
	methods := []string{"tools/call", "resources/read", "prompts/get", "completion/complete", "tools/list", "resources/list", "resources/templates/list", "prompts/list"}
	if era == kicktest.Modern {
		methods = append(methods, modern...)
	}
	for _, method := range methods {
		if g[method] == 0 {
			t.Errorf("no %s took the direct path: %v", method, g)
		}
	}
}

// statePattern matches signed state, which is new each time, and which go-sdk's errors quote.
var statePattern = regexp.MustCompile(`\\*"requestState\\*":\\*"[^"]+"`)

var endpointModes = []struct {
	era       kicktest.Era
	stateless bool
}{{kicktest.Modern, false}, {kicktest.Modern, true}, {kicktest.Legacy, false}, {kicktest.Legacy, true}, {"2025-03-26", false}}

func TestTheDirectPathAndGoSDKGiveTheSameAnswers(t *testing.T) {
	t.Parallel()
	const requests = 1000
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
					if next, asked := generateAnswer(random, body, answers[path].text(), changes); asked {
						question := outcomes[path]
						outcomes[path], answers[path] = outcomeOf(c, next)
						outcomes[path], body = question+"\n"+outcomes[path], next
					}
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
			direct.hasEveryMethod(t, mode.era, "answer", "server/discover")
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
			s.Do("pay", nil)
			s.Do("regional", `{"region":"é"}`)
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
