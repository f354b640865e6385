package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// childVariable makes the test binary a server, and says of which kind.
const childVariable = "KICK_TEST_MCP_CHILD"

func runChild(mode string) int {
	options := mcp.Options{Name: "child", Version: "2", Description: "A child.", Instructions: "Be kind."}
	expires := time.Now().Add(time.Hour)
	switch mode {
	case "option":
		options.Transport = mcp.Stdio
	case "search":
		options.Search, options.Auth = mcp.NewSearch(), sampleAuth()
	case "retry":
		stdout := os.Stdout
		_, err := kick.Bootstrap(nil, mcp.Adapter(mcp.Options{}))
		fmt.Fprintln(os.Stderr, err, "\nstdout is back:", os.Stdout == stdout)
	case "auth":
		options.Auth, options.AllowedHosts = sampleAuth(), []string{"localhost", "acme.test"}
	case "expiring":
		options.Auth = &mcp.Auth{Authenticate: func(context.Context, string, mcp.RequestInfo) (*mcp.Principal, error) {
			return &mcp.Principal{Expires: expires}, nil
		}}
	}
	a := newSample(options)
	app, err := kick.Bootstrap(a.modules(kick.Module{Name: "noisy", Providers: []di.Provider{di.Provide(func(s *mcp.Server) (textBody, error) {
		fmt.Println("stray at boot")
		return textBody{}, s.RegisterProvider(mcp.ToolProvider{Name: "child", Tools: []mcp.CustomTool{
			mcp.NewTool(mcp.Tool{Name: "print", Description: "Prints."}, func(context.Context, routing.None) (string, error) {
				fmt.Println("stray in a call")
				return "printed", nil
			}),
			mcp.NewTool(mcp.Tool{Name: "ended", Description: "Says how wait ended."}, func(context.Context, routing.None) (string, error) {
				return fmt.Sprint(<-a.ended), nil
			}),
			mcp.NewTool(mcp.Tool{Name: "expire", Description: "Ends the token soon."}, func(context.Context, routing.None) (string, error) {
				expires = time.Now().Add(500 * time.Millisecond)
				return "soon", nil
			}),
		}})
	})}}), a.server)
	if err == nil {
		go func() { <-app.Closing(); close(a.release) }()
		err = app.Run(context.Background())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func childCommand(t *testing.T, mode string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0]) //nolint:gosec // the test binary itself
	cmd.Env = append(os.Environ(), childVariable+"="+mode, "GORACE=atexit_sleep_ms=0", "KICK_MCP_STDIO=1", "HOST=127.0.0.1", "PORT=0")
	cmd.Env = append(cmd.Env, env...)
	return cmd
}

// A stdioChild is a server that the test speaks to line by line.
type stdioChild struct {
	t      *testing.T
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr testapp.Log
}

func spawnChild(t *testing.T, era kicktest.Era, mode string, env ...string) *stdioChild {
	t.Helper()
	c := &stdioChild{t: t, cmd: childCommand(t, mode, env...)}
	c.in, _ = c.cmd.StdinPipe()
	out, _ := c.cmd.StdoutPipe()
	c.out, c.cmd.Stderr = bufio.NewReader(out), &c.stderr
	expect.NoError(t, c.cmd.Start())
	t.Cleanup(func() { _ = c.cmd.Wait() })
	if era != kicktest.Modern {
		c.ask(initializeRequest(era), `"protocolVersion":"`+string(era))
		c.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return c
}

func (c *stdioChild) say(line string) {
	c.t.Helper()
	_, err := io.WriteString(c.in, line+"\n")
	expect.NoError(c.t, err)
}

// hear checks that the next line is JSON with each part.
func (c *stdioChild) hear(parts ...string) {
	c.t.Helper()
	line, err := c.out.ReadString('\n')
	if err != nil || !json.Valid([]byte(line)) {
		c.t.Fatalf("read %q, %v; stderr has: %s", line, err, c.stderr.String())
	}
	expect.Contains(c.t, line, parts...)
}

func (c *stdioChild) ask(line string, parts ...string) {
	c.t.Helper()
	c.say(line)
	c.hear(parts...)
}

// finish closes the input, and returns what the server said before it exited well.
func (c *stdioChild) finish() string {
	c.t.Helper()
	expect.NoError(c.t, c.in.Close())
	rest, _ := io.ReadAll(c.out)
	if err := c.cmd.Wait(); err != nil {
		c.t.Fatalf("%v: %s", err, c.stderr.String())
	}
	return string(rest)
}

func TestAClientIsServedOverStdioAndNoPortIsOpened(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	expect.NoError(t, err)
	t.Cleanup(func() { _ = taken.Close() })
	_, port, _ := net.SplitHostPort(taken.Addr().String())

	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		for mode, forced := range map[string]string{"option": "", "plain": "1"} {
			var options sdk.ClientOptions
			kicktest.Answering(func(string) (any, error) { return textBody{"Ada"}, nil })(&options)
			s, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, &options).Connect(t.Context(),
				&sdk.CommandTransport{Command: childCommand(t, mode, "KICK_MCP_STDIO="+forced, "PORT="+port)}, &sdk.ClientSessionOptions{ProtocolVersion: string(era)})
			expect.NoError(t, err)
			r := s.InitializeResult()
			expect.Equal(t, [5]string{r.ProtocolVersion, r.ServerInfo.Name, r.ServerInfo.Version, r.ServerInfo.Description, r.Instructions}, [5]string{string(era), "child", "2", "A child.", "Be kind."})
			for tool, want := range map[string]string{"ask": "Ada", "whoami": `"Host":"localhost","Origin":"http://localhost","Addr":"127.0.0.1"`} {
				result, err := s.CallTool(t.Context(), &sdk.CallToolParams{Name: tool})
				expect.NoError(t, err)
				expect.Contains(t, result.Content[0].(*sdk.TextContent).Text, want)
			}
			expect.NoError(t, s.Close())
		}
	})
}

func TestStdioTakesItsCallerFromTheEnvironment(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := spawnChild(t, era, "auth", "KICK_MCP_TOKEN=ada\r\n", "KICK_MCP_HOST=Acme.test")
		c.ask(rawRequest(era, 1, "tools/call", `"name":"whoami"`), `"Subject":"ada","Authorization":"Bearer ada","Host":"acme.test"`)
		c.ask(rawRequest(era, 2, "tools/call", `"name":"pay"`), "paid")

		c = spawnChild(t, era, "auth", "KICK_MCP_TOKEN=bearer bob")
		c.ask(rawRequest(era, 1, "tools/call", `"name":"pay"`), `"error"`, "insufficient_scope")
		c.ask(rawRequest(era, 2, "resources/read", `"uri":"note://ledger"`), `"error"`, "insufficient_scope")
	})
}

func TestBadStdioSettingsEndTheProcessAndSayWhy(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]string{
		"KICK_MCP_TOKEN=":                 "KICK_MCP_TOKEN",
		"KICK_MCP_TOKEN=eve":              "not valid",
		"KICK_MCP_HOST=other.test":        `"other.test" is not served`,
		"KICK_MCP_HOST=https://acme.test": "not a host",
		"KICK_MCP_STDIO=yes":              "not 1 or 0",
	} {
		out, err := childCommand(t, "auth", "KICK_MCP_TOKEN=ada", setting).CombinedOutput()
		expect.Equal(t, err != nil, true)
		expect.Contains(t, string(out), want)
	}
}

func TestStdioSurvivesBadLinesAndStrayPrints(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := spawnChild(t, era, "plain")
		c.ask("not JSON", "-32700", `"id":null`)
		c.ask(`{"id":3,"method":"ping"}`, "-32600", `"id":3`)
		c.ask(`"`+strings.Repeat("x", 2<<20)+`"`, "larger than the limit")
		c.ask("[]", "-32600")
		c.ask(rawRequest(era, 4, "tools/call", `"name":"whoami","name":"pay"`), "twice", `"id":4`)
		c.ask(rawRequest(era, 5, "resources/read", `"uri":"note://\u0001"`), "not found")
		c.say("  \r")
		c.say(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"an error gets no answer"}}`)
		c.ask("\xef\xbb\xbf"+rawRequest(era, 6, "tools/call", `"name":"print"`)+"\r", `"id":6`, "printed")
		expect.Equal(t, c.finish(), "")
		expect.Contains(t, c.stderr.String(), "stray at boot", "stray in a call")
	})
}

func TestAFailedStdioBootGivesStdoutBackAndALaterOneServesOnIt(t *testing.T) {
	t.Parallel()
	c := spawnChild(t, kicktest.Modern, "retry")
	c.say(rawRequest(kicktest.Modern, 1, "tools/call", `"name":"secret"`))
	out := c.finish()
	expect.Contains(t, out, `"text":"secret"`)
	expect.Equal(t, json.Valid([]byte(out)), true)
	expect.Contains(t, c.stderr.String(), "Name is required", "stdout is back: true")
}

func TestStdioAnswersABatchOnOneLine(t *testing.T) {
	t.Parallel()
	const era = "2025-03-26"
	spawnChild(t, era, "plain").ask("["+rawRequest(era, 1, "tools/call", `"name":"secret"`)+","+rawRequest(era, 2, "tools/call", `"name":"pay"`)+",5]",
		"[{", `"text":"secret"`, "insufficient_scope", "-32600")
}

func TestStdioFinishesRunningCallsAtEOF(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := spawnChild(t, era, "plain")
		c.ask(rawRequest(era, 1, "tools/call", `"name":"wait","arguments":{"text":"begun"}`), "begun")
		c.ask(rawRequest(era, 1, "tools/list", ""), "still running")
		c.ask(rawRequest(era, 2, "subscriptions/listen", `"notifications":{"toolsListChanged":true}`), "acknowledged")
		c.ask(rawRequest(era, 2, "tools/list", ""), "still running")
		_, err := io.WriteString(c.in, rawRequest(era, 3, "tools/call", `"name":"secret"`)) // with no end of line
		expect.NoError(t, err)
		expect.Contains(t, c.finish(), "released", `"text":"secret"`)
	})
}

func TestACallCancelledOverStdioStopsAndIsNotAnswered(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := spawnChild(t, era, "plain")
		c.ask(rawRequest(era, 7, "tools/call", `"name":"wait","arguments":{"text":"begun"}`), "begun")
		c.say(cancelNotice)
		c.ask(rawRequest(era, 8, "tools/call", `"name":"ended"`), `"id":8`, "context canceled")
		expect.Equal(t, c.finish(), "")
	})
}

func TestATokenThatExpiresOverStdioEndsStreamsAndCalls(t *testing.T) {
	t.Parallel()
	const era = kicktest.Modern
	c := spawnChild(t, era, "expiring", "KICK_MCP_TOKEN=any")
	c.ask(rawRequest(era, 1, "tools/call", `"name":"expire"`), "soon")
	c.ask(rawRequest(era, 2, "subscriptions/listen", `"notifications":{"toolsListChanged":true}`), "acknowledged")
	c.hear(`"id":2`)
	c.ask(rawRequest(era, 3, "tools/call", `"name":"echo"`), `"error"`, "expired")
}
