package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

// A caller speaks MCP: in its session if it has one, and otherwise on 2026-07-28.
type caller struct {
	client
	path    string
	session bool
}

func (c client) modern() caller {
	return caller{client: c.with("Mcp-Protocol-Version", "2026-07-28"), path: rpc.Endpoint}
}

// open completes a handshake. If that is refused, only status says so.
func (c client) open(ctx context.Context, handshake string) (session caller, status int, err error) {
	hello := c.send(ctx, http.MethodPost, rpc.Endpoint, handshake)
	if _, err := hello.rest(); err != nil || hello.status() != http.StatusOK {
		return caller{}, hello.status(), err
	}
	session = caller{c.with("Mcp-Protocol-Version", "2025-11-25").with("Mcp-Session-Id", hello.res.Header.Get("Mcp-Session-Id")), rpc.Endpoint, true}
	return session, http.StatusOK, session.post(ctx, rpc.Initialized).is(http.StatusAccepted)
}

// begin is open for a handshake that must succeed.
func (c client) begin(ctx context.Context, handshake string) (caller, error) {
	session, status, err := c.open(ctx, handshake)
	if err == nil && status != http.StatusOK {
		err = fmt.Errorf("the handshake got status %d", status)
	}
	return session, err
}

func (c caller) post(ctx context.Context, message string) *reply {
	return c.send(ctx, http.MethodPost, c.path, message)
}

// request sends a request that asks for progress. Name is its subject, if it has one, and
// params are the members before _meta, each with its comma.
func (c caller) request(ctx context.Context, id int, method, name, params string) *reply {
	meta := `"_meta":{`
	if !c.session {
		meta = strings.TrimSuffix(rpc.ModernMeta, "}") + ","
		if c.client = c.with("Mcp-Method", method); name != "" {
			c.header["Mcp-Name"] = []string{name}
		}
	}
	return c.post(ctx, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":{%s%s"progressToken":%[1]d}}}`, id, method, params, meta))
}

// call calls a tool. More are further params, each with its comma.
func (c caller) call(ctx context.Context, id int, tool, arguments string, more ...string) *reply {
	return c.request(ctx, id, "tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s,%s`, tool, arguments, strings.Join(more, "")))
}

// listen opens the stream of notices of c's era, for changes to the tools and to some resources.
func (c caller) listen(ctx context.Context, uris ...string) *reply {
	if !c.session {
		list, _ := json.Marshal(uris) // strings cannot fail
		r := c.request(ctx, 1, "subscriptions/listen", "", `"notifications":{"toolsListChanged":true,"resourceSubscriptions":`+string(list)+"},")
		if r.status() == http.StatusOK {
			r.err = r.hears("acknowledged")
		}
		return r
	}
	for i, uri := range uris {
		if err := c.request(ctx, i, "resources/subscribe", uri, fmt.Sprintf(`"uri":%q,`, uri)).is(http.StatusOK, `"result"`); err != nil {
			return &reply{err: err}
		}
	}
	return c.send(ctx, http.MethodGet, c.path, "")
}

func noteOf(text string) string { return `{"text":"` + text + `"}` }

// result is the part of an answer that shows that a tool gave value.
func result(value string) string { return `"structuredContent":` + value }
