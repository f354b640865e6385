package deploy_test

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
)

const (
	token          = "ada-token"
	modern, legacy = "2026-07-28", "2025-11-25"
)

type fields = map[string]any

// A client calls through nginx as ada. Its name is the id of each request, and so is in nginx's log.
type client struct {
	*proxy
	name      string
	header    http.Header
	transport *http.Transport
}

func (p *proxy) client(name string) *client {
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: p.roots}}
	p.t.Cleanup(transport.CloseIdleConnections)
	return &client{p, name, http.Header{"Authorization": {"Bearer " + token}, "X-Request-Id": {name}}, transport}
}

func (c *client) url(path string) string { return "https://" + c.Addr + path }

func (c *client) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	maps.Copy(r.Header, c.header)
	return c.transport.RoundTrip(r)
}

// A reply with status 0 has the error as its body.
type reply struct {
	status int
	header http.Header
	body   string
}

func (c *client) do(method, path string, body fields) reply {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	return c.send(method, path, "application/json", data)
}

func (c *client) send(method, path, contentType string, body []byte) reply {
	r, _ := http.NewRequest(method, c.url(path), bytes.NewReader(body))
	r.Header.Set("Content-Type", contentType)
	res, err := (&http.Client{Transport: c, Timeout: patience}).Do(r)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		return reply{body: err.Error()}
	}
	return reply{res.StatusCode, res.Header, string(data)}
}

// task reads the task that a route answered with.
func (r reply) task() (task tasks.Task, err error) {
	if r.status/100 != 2 {
		return task, fmt.Errorf("%d %s", r.status, r.body)
	}
	return task, json.Unmarshal([]byte(r.body), &task)
}

func (c *client) create(input fields) tasks.Task {
	c.t.Helper()
	task, err := c.do(http.MethodPost, tasks.Path, input).task()
	must(c.t, err)
	return task
}

func pathOf(id int64) string { return fmt.Sprint(tasks.Path, "/", id) }

// stream sends a request, and returns the data of each event in its answer.
func (c *client) stream(method, path, body string) (events <-chan string, hangUp func()) {
	c.t.Helper()
	ctx, cancel := context.WithCancel(c.t.Context())
	r, _ := http.NewRequestWithContext(ctx, method, c.url(path), strings.NewReader(body))
	data := make(chan string, 100)
	go func() {
		defer close(data)
		res, err := c.RoundTrip(r)
		if err != nil {
			return
		}
		defer res.Body.Close()
		for lines := bufio.NewScanner(res.Body); lines.Scan(); {
			if text, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				data <- text
			}
		}
	}()
	return data, cancel
}

// A session is go-sdk's client.
type session struct{ *sdk.ClientSession }

func (c *client) connect(version string, options *sdk.ClientOptions) session {
	c.t.Helper()
	transport := &sdk.StreamableClientTransport{Endpoint: c.url("/_mcp/messages"), HTTPClient: &http.Client{Transport: c}}
	s, err := sdk.NewClient(&sdk.Implementation{Name: c.name, Version: "1"}, options).Connect(c.t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	must(c.t, err)
	c.t.Cleanup(func() { _ = s.Close() })
	equal(c.t, s.InitializeResult().ProtocolVersion, version)
	equal(c.t, s.ID(), "")
	return session{s}
}

// call returns a tool's text. An error result is an error.
func (s session) call(params *sdk.CallToolParams) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	result, err := s.CallTool(ctx, params)
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*sdk.TextContent).Text
	if result.IsError {
		return "", fmt.Errorf("tool error: %s", text)
	}
	return text, nil
}

// task calls a tool that returns a task.
func (s session) task(tool string, arguments fields) (task tasks.Task, err error) {
	text, err := s.call(&sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return task, err
	}
	return task, json.Unmarshal([]byte(text), &task)
}
