package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

// A rawClient speaks to the endpoint in raw HTTP. Its methods return changed copies.
type rawClient struct {
	t      *testing.T
	ctx    context.Context
	do     func(*http.Request) (*http.Response, error)
	url    string
	host   string
	peer   string
	header http.Header
	era    kicktest.Era
}

func (a *sampleApp) raw(t *testing.T, era kicktest.Era) rawClient { return rawClientOf(t, a.App, era) }

// rawClientOf returns a client in memory that has sent nothing yet.
func rawClientOf(t *testing.T, app *kicktest.App, era kicktest.Era) rawClient {
	server := expect.Must(di.Resolve[*mcp.Server](app.Container()))
	c := rawClient{t: t, ctx: t.Context(), do: app.Fetch, url: "http://localhost" + server.Path(), header: http.Header{}, era: era}
	c = c.with("Content-Type", "application/json").with("Accept", "application/json, text/event-stream")
	if era == "2025-03-26" { // which has no such header
		return c
	}
	return c.with("Mcp-Protocol-Version", string(era))
}

// via moves c to a server on loopback.
func (c rawClient) via(server *httptest.Server) rawClient {
	c.do, c.url = server.Client().Do, strings.Replace(c.url, "http://localhost", server.URL, 1)
	return c
}

// with sets a header, or with no values removes it.
func (c rawClient) with(name string, values ...string) rawClient {
	if c.header = c.header.Clone(); len(values) == 0 {
		c.header.Del(name)
	} else {
		c.header[http.CanonicalHeaderKey(name)] = values
	}
	return c
}

func (c rawClient) as(token string) rawClient { return c.with("Authorization", "Bearer "+token) }

func (c rawClient) on(host string) rawClient { c.host = host; return c }

func (c rawClient) from(addr string) rawClient { c.peer = addr + ":4000"; return c }

func (c rawClient) within(ctx context.Context) rawClient { c.ctx = ctx; return c }

func initializeRequest(era kicktest.Era) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + string(era) +
		`","capabilities":{"elicitation":{}},"clientInfo":{"name":"raw","version":"1"}}}`
}

// hello sends the first request of c's era.
func (c rawClient) hello() rawAnswer {
	c.t.Helper()
	if c.era == kicktest.Modern {
		return c.send("server/discover", "")
	}
	return c.post(initializeRequest(c.era))
}

// begin does the handshake, if c's era has one.
func (c rawClient) begin() rawClient {
	c.t.Helper()
	if c.era == kicktest.Modern {
		return c
	}
	if id := c.hello().is(http.StatusOK, `"protocolVersion":"`+string(c.era)).header.Get("Mcp-Session-Id"); id != "" {
		c = c.with("Mcp-Session-Id", id)
	}
	c.post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`).is(http.StatusAccepted)
	return c
}

const modernMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}`

// rawRequest returns a request with the given members in its params.
func rawRequest(era kicktest.Era, id int, method, params string) string {
	meta := `"progressToken":"p"`
	if era == kicktest.Modern {
		meta += "," + modernMeta
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, strings.TrimPrefix(params+`,"_meta":{`+meta+"}", ","))
}

// prepare returns request 7, and c with the headers that go with it.
func (c rawClient) prepare(method, params string) (rawClient, string) {
	if c.era == kicktest.Modern {
		var named map[string]any
		_ = json.Unmarshal([]byte("{"+params+"}"), &named)
		c = c.with("Mcp-Method", method)
		for _, key := range []string{"uri", "name"} {
			if name, ok := named[key].(string); ok && c.header.Get("Mcp-Name") == "" {
				c = c.with("Mcp-Name", name)
			}
		}
	}
	return c, rawRequest(c.era, 7, method, params)
}

func (c rawClient) send(method, params string) rawAnswer {
	c.t.Helper()
	c, body := c.prepare(method, params)
	return c.post(body)
}

func (c rawClient) call(tool string) rawAnswer {
	c.t.Helper()
	return c.send("tools/call", `"name":"`+tool+`"`)
}

// later calls a tool in the background.
func (c rawClient) later(tool string) <-chan rawAnswer {
	answer := make(chan rawAnswer, 1)
	go func() { answer <- c.call(tool) }()
	return answer
}

func (c rawClient) whoami() callerSeen {
	c.t.Helper()
	var reply struct {
		Result struct{ StructuredContent callerSeen }
	}
	expect.NoError(c.t, json.Unmarshal([]byte(c.call("whoami").is(http.StatusOK).last()), &reply))
	return reply.Result.StructuredContent
}

func (c rawClient) post(body string) rawAnswer { return c.open(http.MethodPost, body).whole() }

// listen opens the stream of notices of c's era.
func (c rawClient) listen() *rawStream {
	if c.era != kicktest.Modern {
		return c.open(http.MethodGet, "")
	}
	c, body := c.prepare("subscriptions/listen", `"notifications":{"toolsListChanged":true}`)
	s := c.open(http.MethodPost, body)
	if s.status == http.StatusOK {
		expect.Contains(c.t, s.next(), "acknowledged")
	}
	return s
}

// open sends a request. If that fails, the status is 0 and the body is the error.
func (c rawClient) open(method, body string) *rawStream {
	r, _ := http.NewRequestWithContext(c.ctx, method, c.url, strings.NewReader(body))
	r.Header, r.RemoteAddr = c.header.Clone(), c.peer
	if c.host != "" {
		r.Host = c.host
	}
	res, err := c.do(r) //nolint:bodyclose // the stream does
	if err != nil {
		res = &http.Response{Body: io.NopCloser(strings.NewReader(err.Error()))}
	}
	return &rawStream{rawAnswer{t: c.t, status: res.StatusCode, header: res.Header}, bufio.NewReader(res.Body), res.Body}
}

// A rawStream is a response that is still being read.
type rawStream struct {
	rawAnswer
	lines *bufio.Reader
	io.Closer
}

// next returns the next message, or "" at the end.
func (s *rawStream) next() string {
	if s.header.Get("Content-Type") != "text/event-stream" {
		all, _ := io.ReadAll(s.lines)
		return string(all)
	}
	for {
		line, err := s.lines.ReadString('\n')
		if data, ok := strings.CutPrefix(line, "data: "); ok || err != nil {
			return strings.TrimSpace(data)
		}
	}
}

func (s *rawStream) whole() rawAnswer {
	defer s.Close()
	for message := s.next(); message != ""; message = s.next() {
		s.messages = append(s.messages, message)
	}
	return s.rawAnswer
}

type rawAnswer struct {
	t        *testing.T
	status   int
	header   http.Header
	messages []string
}

func (a rawAnswer) text() string { return strings.Join(a.messages, "\n") }

func (a rawAnswer) last() string { return a.text()[strings.LastIndex(a.text(), "\n")+1:] }

// is checks the status, and that the body has each part.
func (a rawAnswer) is(status int, parts ...string) rawAnswer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("got status %d, want %d: %s", a.status, status, a.text())
	}
	expect.Contains(a.t, a.text(), parts...)
	return a
}

// refused checks for a refusal with a JSON-RPC body.
func (a rawAnswer) refused(status int, parts ...string) rawAnswer {
	a.t.Helper()
	expect.Equal(a.t, a.header.Get("Content-Type"), "application/json")
	expect.Equal(a.t, json.Valid([]byte(a.text())), true)
	return a.is(status, append(parts, `"jsonrpc":"2.0"`, `"error":{"code":`)...)
}

func (a rawAnswer) challenges(status int, challenge string) {
	a.t.Helper()
	expect.Equal(a.t, a.refused(status).header.Get("WWW-Authenticate"), challenge)
}
