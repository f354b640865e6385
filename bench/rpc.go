package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

const (
	endpoint   = "/mcp"
	modernMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"bench","version":"1.0.0"},"io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}`
	handshake   = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1.0.0"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func post(body string, check func([]byte) error) request {
	return httpRequest(http.MethodPost, endpoint, body, http.StatusOK, check).with("Accept", "application/json, text/event-stream")
}

// modern returns a 2026-07-28 request. Params are the members before _meta, each with its comma.
func modern(method, name, params string, check func([]byte) error) request {
	r := post(fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s%s}}`, method, params, modernMeta), check).
		with("Mcp-Protocol-Version", "2026-07-28").with("Mcp-Method", method)
	if name != "" {
		r = r.with("Mcp-Name", name)
	}
	return r
}

func call(tool, arguments string, check func([]byte) error) request {
	return modern("tools/call", tool, fmt.Sprintf(`"name":%q,"arguments":%s,`, tool, arguments), check)
}

// sessionCall returns a 2025-11-25 call with a progress token, which lacks only its session.
func sessionCall(id int, tool, arguments string, check func([]byte) error) request {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":%[1]d}}}`, id, tool, arguments)
	return post(body, check).with("Mcp-Protocol-Version", "2025-11-25")
}

type result struct {
	Content           []struct{ Text string }
	StructuredContent json.RawMessage
	IsError           bool
	Tools             []struct{ Name string }
}

// resultOf reads a JSON-RPC response, which may be the last event of a stream.
func resultOf(answer []byte) (result, error) {
	if at := bytes.LastIndex(answer, []byte("\ndata: ")); at >= 0 {
		answer = answer[at+len("\ndata: "):]
	}
	var response struct{ Result *result }
	if err := json.Unmarshal(answer, &response); err != nil || response.Result == nil {
		return result{}, errors.Join(err, errors.New("the answer has no result"))
	}
	return *response.Result, nil
}

// returns checks that a tool gave want, both as text and as structured content.
func returns[T any](want T) func([]byte) error {
	return func(answer []byte) error {
		r, err := resultOf(answer)
		if err != nil || r.IsError || len(r.Content) != 1 {
			return errors.Join(err, errors.New("the call failed"))
		}
		return errors.Join(equals(want)(r.StructuredContent), equals(want)([]byte(r.Content[0].Text)))
	}
}

func lists(count int) func([]byte) error {
	return func(answer []byte) error {
		r, err := resultOf(answer)
		if err == nil && len(r.Tools) != count {
			err = fmt.Errorf("listed %d tools, not %d", len(r.Tools), count)
		}
		return err
	}
}
