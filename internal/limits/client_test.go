//go:build linux

package limits_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
)

// A caller runs the route or the tool of a name with a JSON object.
type caller interface {
	call(name string, arguments payload) answer
}

// send writes p to w in the background, so that an answer can come before its end.
func send(w io.Writer, p payload) (sent *atomic.Int64, done <-chan struct{}) {
	sent, ended := new(atomic.Int64), make(chan struct{})
	go func() {
		defer close(ended)
		for r, piece := p.reader(), make([]byte, 64<<10); ; {
			n, err := io.ReadFull(r, piece)
			if _, failed := w.Write(piece[:n]); err != nil || failed != nil {
				return
			}
			sent.Add(int64(n))
		}
	}()
	return sent, ended
}

// A web is an HTTP client that writes its requests itself, so that their sizes are exact.
type web struct {
	server
	t    *testing.T
	addr string
}

const noAnswer = -1

func startWeb(t *testing.T) web {
	t.Helper()
	s := start(t)
	url, err := s.stdout.ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return web{s, t, strings.TrimPrefix(strings.TrimSpace(url), "http://")}
}

func (w web) exchange(request payload) answer {
	conn, err := net.Dial("tcp", w.addr)
	if err != nil {
		return answer{t: w.t, status: noAnswer, text: err.Error()}
	}
	sent, done := send(conn, request)
	defer func() { _ = conn.Close(); <-done }()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return answer{t: w.t, status: noAnswer, text: err.Error()}
	}
	defer response.Body.Close()
	a := answer{t: w.t, status: response.StatusCode, header: response.Header, sent: sent.Load()}
	text, _ := io.ReadAll(response.Body) // a cut answer fails the test's own checks
	a.text = string(text)
	return a
}

const restOfLine = " HTTP/1.1\r\nHost: localhost\r\n"

func (w web) get(uri string, headers ...string) answer {
	return w.exchange(exactly("GET " + uri + restOfLine + strings.Join(append(headers, "\r\n"), "\r\n")))
}

func (w web) post(uri, media string, body payload, headers ...string) answer {
	head := "POST " + uri + restOfLine + strings.Join(append(headers, "Content-Type: "+media), "\r\n")
	if body.chunked {
		return w.exchange(body.within(fmt.Sprintf("%s\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n", head, body.size()), "\r\n0\r\n\r\n"))
	}
	return w.exchange(body.within(fmt.Sprintf("%s\r\nContent-Length: %d\r\n\r\n", head, body.size()), ""))
}

func (w web) call(name string, body payload) answer {
	if name == "memory" {
		return w.get("/memory")
	}
	return w.post("/"+name, jsonType, body)
}

// overHTTP runs test against a server of its own, which must still serve afterwards.
func overHTTP(t *testing.T, test func(*testing.T, web)) {
	t.Run("HTTP", func(t *testing.T) {
		t.Parallel()
		w := startWeb(t)
		test(t, w)
		w.call("json", exactly("{}")).works()
	})
}

const modern, legacy, withBatches = "2026-07-28", "2025-11-25", "2025-03-26"

// A client speaks MCP, over HTTP or stdio.
type client struct {
	web
	stdio, viaSDK bool
	version       string
	session       string
	last          *int // id
}

func connect(t *testing.T, c client) client {
	t.Helper()
	if c.last = new(int); c.stdio {
		c.web = web{server: start(t, "KICK_MCP_STDIO=1"), t: t}
	} else {
		c.web = startWeb(t)
	}
	if c.version != modern {
		version := `"protocolVersion":"` + c.version + `"`
		hello := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{` + version + `,"clientInfo":{"name":"test","version":"1"},"capabilities":{}}}`
		c.session = c.deliver("initialize", "", exactly(hello)).has(version).header.Get("Mcp-Session-Id")
	}
	return c
}

// deliver sends a whole message, or a batch. Method and name are for its headers.
func (c client) deliver(method, name string, message payload) answer {
	if c.stdio {
		sent, done := send(c.stdin, message.within("", "\n"))
		defer func() { <-done }()
		line, _ := c.stdout.ReadString('\n') // a cut answer fails the test's own checks
		return answer{t: c.t, text: line, sent: sent.Load()}
	}
	headers := []string{"Accept: application/json, text/event-stream"}
	switch {
	case c.version == modern:
		headers = append(headers, "Mcp-Method: "+method, "Mcp-Name: "+name)
	case c.session != "":
		headers = append(headers, "Mcp-Session-Id: "+c.session)
	}
	if c.version != withBatches {
		headers = append(headers, "Mcp-Protocol-Version: "+c.version)
	}
	return c.post("/mcp", jsonType, message, headers...)
}

// envelope returns what stands before a request's own params, and between those and a last member
// of its _meta. The message then ends in three braces.
func (c client) envelope(method string) (start, meta string) {
	*c.last++
	start = fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{`, *c.last, method)
	if c.viaSDK {
		start += `"cursor":"",` // the direct path leaves anything with a cursor to go-sdk
	}
	if meta = `,"_meta":{`; c.version == modern {
		meta += `"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},`
	}
	return start, meta + `"other":`
}

func (c client) request(method, name string, params payload) answer {
	start, meta := c.envelope(method)
	return c.deliver(method, name, params.within(start, meta+"0}}}"))
}

func (c client) call(name string, arguments payload) answer {
	return c.request("tools/call", name, arguments.within(`"name":"`+name+`","arguments":`, ""))
}

// withMeta returns a call whose _meta holds other.
func (c client) withMeta(other payload) payload {
	start, meta := c.envelope("tools/call")
	return other.within(start+`"name":"json"`+meta, "}}}")
}

func (c client) callWithMeta(other payload) answer {
	return c.deliver("tools/call", "json", c.withMeta(other))
}

func (c client) read(uri string) answer {
	return c.request("resources/read", uri, exactly(`"uri":"`+uri+`"`))
}

// id is how an answer names the last request.
func (c client) id() string { return `"id":` + itoa(*c.last) + "," }

func (c client) String() string {
	return map[bool]string{false: "MCP", true: "stdio"}[c.stdio] + " " + c.version + map[bool]string{false: " direct", true: " go-sdk"}[c.viaSDK]
}

// overMCP runs test by each transport, era and path.
func overMCP(t *testing.T, test func(*testing.T, client)) {
	for _, version := range []string{modern, legacy} {
		for _, viaSDK := range []bool{false, true} {
			overBoth(t, client{version: version, viaSDK: viaSDK}, test)
		}
	}
}

// overBoth runs test by each transport.
func overBoth(t *testing.T, way client, test func(*testing.T, client)) {
	over(t, way, test)
	way.stdio = true
	over(t, way, test)
}

// over runs test against a server of its own, which must still serve afterwards.
func over(t *testing.T, way client, test func(*testing.T, client)) {
	t.Run(way.String(), func(t *testing.T) {
		t.Parallel()
		c := connect(t, way)
		test(t, c)
		got := c.call("json", exactly("{}")).has(c.id())
		if got.works(); !c.stdio && c.viaSDK == (got.header.Get("Content-Type") == jsonType) { // go-sdk always streams
			t.Error("the call took the other path")
		}
	})
}

func overAll(t *testing.T, test func(*testing.T, caller)) {
	overHTTP(t, func(t *testing.T, w web) { test(t, w) })
	overMCP(t, func(t *testing.T, c client) { test(t, c) })
}
