package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

const endpoint = rpc.Endpoint

func post(body string, check check) request {
	return httpRequest(http.MethodPost, endpoint, body, http.StatusOK, check).with("Accept", "application/json, text/event-stream")
}

// modern returns a 2026-07-28 request. Params are the members before _meta, each with its comma.
func modern(method, name, params string, check check) request {
	r := post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s%s}}`, method, params, rpc.ModernMeta), check).
		with("Mcp-Protocol-Version", "2026-07-28").with("Mcp-Method", method)
	if name != "" {
		r = r.with("Mcp-Name", name)
	}
	return r
}

func call(tool, arguments string, check check) request {
	return modern("tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s,`, tool, arguments), check)
}

// sessionCall returns a 2025-11-25 call with a progress token, which lacks only its session.
func sessionCall(id int, tool, arguments string, check check) request {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":%[1]d}}}`, id, tool, arguments)
	return post(body, check).with("Mcp-Protocol-Version", "2025-11-25")
}

func envelope(id int, method string, params object) string {
	return encode(object{"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

// openSession shakes hands in process, and returns the headers of the session's requests.
func openSession(app http.Handler, version string, credentials http.Header) (http.Header, error) {
	hello := strings.Replace(rpc.Handshake, "2025-11-25", version, 1)
	header, err := once(app, post(hello, contains(version)).withAll(credentials))
	if err != nil {
		return nil, err
	}
	done := post(rpc.Initialized, is("")).expecting(http.StatusAccepted).withAll(credentials).
		with("Mcp-Session-Id", header.Get("Mcp-Session-Id")).with("Mcp-Protocol-Version", version)
	_, err = once(app, done)
	return done.header, err
}

type result struct {
	Content, Contents []block
	Messages          []struct{ Content block }
	StructuredContent json.RawMessage
	IsError           bool
	Tools             []struct{ Name string }
	RequestState      string
	raw               []byte
}

// A block of content is text or bytes.
type block struct {
	Text string
	Data []byte
}

func (b block) payload() []byte { return append(b.Data, b.Text...) }

// resultOf reads a JSON-RPC response, which may be the last of several lines or events.
func resultOf(answer []byte) (result, error) {
	answer = bytes.TrimSpace(answer)
	last := bytes.TrimPrefix(answer[bytes.LastIndexByte(answer, '\n')+1:], []byte("data: "))
	var response struct{ Result json.RawMessage }
	if err := json.Unmarshal(last, &response); err != nil || response.Result == nil {
		return result{}, errors.Join(err, errors.New("the answer has no result"))
	}
	r := result{raw: response.Result}
	err := json.Unmarshal(r.raw, &r)
	return r, err
}

// returns checks that a tool gave want, both as text and as structured content.
func returns[T any](want T) check {
	return func(answer []byte) error {
		r, err := resultOf(answer)
		if err != nil || r.IsError || len(r.Content) != 1 {
			return errors.Join(err, errors.New("the call failed"))
		}
		return errors.Join(equals(want)(r.StructuredContent), equals(want)([]byte(r.Content[0].Text)))
	}
}

func lists(count int) check {
	return func(answer []byte) error {
		r, err := resultOf(answer)
		if err == nil && len(r.Tools) != count {
			err = fmt.Errorf("listed %d tools, not %d", len(r.Tools), count)
		}
		return err
	}
}
