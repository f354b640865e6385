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

	"github.com/kickgo/kickgo/kick/kicktest"
)

// A gateClient speaks to the endpoint in raw HTTP. Its methods return changed copies.
type gateClient struct {
	t      *testing.T
	ctx    context.Context
	do     func(*http.Request) (*http.Response, error)
	url    string
	host   string
	peer   string
	header http.Header
	era    kicktest.Era
}

// raw returns a client in memory that has sent nothing yet.
func (a *gateApp) raw(t *testing.T, era kicktest.Era) gateClient {
	c := gateClient{t: t, ctx: t.Context(), do: a.Fetch, url: "http://localhost" + a.server.Path(), header: http.Header{}, era: era}
	c = c.with("Content-Type", "application/json").with("Accept", "application/json, text/event-stream")
	if era == "2025-03-26" { // which has no such header
		return c
	}
	return c.with("Mcp-Protocol-Version", string(era))
}

// via moves c to a server on loopback.
func (c gateClient) via(server *httptest.Server) gateClient {
	c.do, c.url = server.Client().Do, strings.Replace(c.url, "http://localhost", server.URL, 1)
	return c
}

// with sets a header, or with no values removes it.
func (c gateClient) with(name string, values ...string) gateClient {
	if c.header = c.header.Clone(); len(values) == 0 {
		c.header.Del(name)
	} else {
		c.header[http.CanonicalHeaderKey(name)] = values
	}
	return c
}

func (c gateClient) as(token string) gateClient { return c.with("Authorization", "Bearer "+token) }

func (c gateClient) on(host string) gateClient { c.host = host; return c }

func (c gateClient) from(addr string) gateClient { c.peer = addr + ":4000"; return c }

func (c gateClient) within(ctx context.Context) gateClient { c.ctx = ctx; return c }

func gateInitialize(era kicktest.Era) string {
	return `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + string(era) +
		`","capabilities":{"elicitation":{}},"clientInfo":{"name":"raw","version":"1"}}}`
}

// hello sends the first request of c's era.
func (c gateClient) hello() gateAnswer {
	c.t.Helper()
	if c.era == kicktest.Modern {
		return c.send("server/discover", "")
	}
	return c.post(gateInitialize(c.era))
}

// begin does the handshake, if c's era has one.
func (c gateClient) begin() gateClient {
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

const gateModernMeta = `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}`

// gateMessage returns a request with the given members in its params.
func gateMessage(era kicktest.Era, id int, method, params string) string {
	meta := `"progressToken":"p"`
	if era == kicktest.Modern {
		meta += "," + gateModernMeta
	}
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s}}`, id, method, strings.TrimPrefix(params+`,"_meta":{`+meta+"}", ","))
}

// prepare returns request 7, and c with the headers that go with it.
func (c gateClient) prepare(method, params string) (gateClient, string) {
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
	return c, gateMessage(c.era, 7, method, params)
}

func (c gateClient) send(method, params string) gateAnswer {
	c.t.Helper()
	c, body := c.prepare(method, params)
	return c.post(body)
}

func (c gateClient) call(tool string) gateAnswer {
	c.t.Helper()
	return c.send("tools/call", `"name":"`+tool+`"`)
}

// later calls a tool in the background.
func (c gateClient) later(tool string) <-chan gateAnswer {
	answer := make(chan gateAnswer, 1)
	go func() { answer <- c.call(tool) }()
	return answer
}

func (c gateClient) whoami() gateSeen {
	c.t.Helper()
	var reply struct {
		Result struct{ StructuredContent gateSeen }
	}
	gateMust(c.t, json.Unmarshal([]byte(c.call("whoami").is(http.StatusOK).last()), &reply))
	return reply.Result.StructuredContent
}

func (c gateClient) post(body string) gateAnswer { return c.open(http.MethodPost, body).whole() }

// listen opens the stream of notices of c's era.
func (c gateClient) listen() *gateStream {
	if c.era != kicktest.Modern {
		return c.open(http.MethodGet, "")
	}
	c, body := c.prepare("subscriptions/listen", `"notifications":{"toolsListChanged":true}`)
	s := c.open(http.MethodPost, body)
	if s.status == http.StatusOK {
		gateHas(c.t, s.next(), "acknowledged")
	}
	return s
}

// open sends a request. If that fails, the status is 0 and the body is the error.
func (c gateClient) open(method, body string) *gateStream {
	r, _ := http.NewRequestWithContext(c.ctx, method, c.url, strings.NewReader(body))
	r.Header, r.RemoteAddr = c.header.Clone(), c.peer
	if c.host != "" {
		r.Host = c.host
	}
	res, err := c.do(r) //nolint:bodyclose // the stream does
	if err != nil {
		res = &http.Response{Body: io.NopCloser(strings.NewReader(err.Error()))}
	}
	return &gateStream{gateAnswer{t: c.t, status: res.StatusCode, header: res.Header}, bufio.NewReader(res.Body), res.Body}
}

// A gateStream is a response that is still being read.
type gateStream struct {
	gateAnswer
	lines *bufio.Reader
	io.Closer
}

// next returns the next message, or "" at the end.
func (s *gateStream) next() string {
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

func (s *gateStream) whole() gateAnswer {
	defer s.Close()
	for message := s.next(); message != ""; message = s.next() {
		s.messages = append(s.messages, message)
	}
	return s.gateAnswer
}

type gateAnswer struct {
	t        *testing.T
	status   int
	header   http.Header
	messages []string
}

func (a gateAnswer) text() string { return strings.Join(a.messages, "\n") }

func (a gateAnswer) last() string { return a.text()[strings.LastIndex(a.text(), "\n")+1:] }

// is checks the status, and that the body has each part.
func (a gateAnswer) is(status int, parts ...string) gateAnswer {
	a.t.Helper()
	if a.status != status {
		a.t.Errorf("got status %d, want %d: %s", a.status, status, a.text())
	}
	gateHas(a.t, a.text(), parts...)
	return a
}

// refused checks for a refusal with a JSON-RPC body.
func (a gateAnswer) refused(status int, parts ...string) gateAnswer {
	a.t.Helper()
	gateEqual(a.t, a.header.Get("Content-Type"), "application/json")
	gateEqual(a.t, json.Valid([]byte(a.text())), true)
	return a.is(status, append(parts, `"jsonrpc":"2.0"`, `"error":{"code":`)...)
}

func (a gateAnswer) challenges(status int, challenge string) {
	a.t.Helper()
	gateEqual(a.t, a.refused(status).header.Get("WWW-Authenticate"), challenge)
}
