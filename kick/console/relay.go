package console

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"golang.org/x/net/http/httpguts"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

const protocolVersion = "2026-07-28"

// An order is what the page wants sent to the MCP endpoint, and as whom.
type order struct {
	Authorization string `json:"authorization"`
	Host          string `json:"host"` // with or without a scheme; default: the page's own
	Method        string `json:"method"`
	Params        struct {
		Name      string          `json:"name,omitempty"`
		Arguments json.RawMessage `json:"arguments,omitempty"`
		State     string          `json:"requestState,omitempty"`
		Responses json.RawMessage `json:"inputResponses,omitempty"`
		Meta      map[string]any  `json:"_meta"`
	} `json:"params"`
	Mirrors map[string]string `json:"mirrors"` // the arguments that the tool wants repeated in headers
}

// An answer is what the endpoint said.
type answer struct {
	Status    int     `json:"status"`
	Challenge string  `json:"challenge,omitempty"`
	Millis    float64 `json:"ms"`
	Message   string  `json:"message"` // JSON-RPC, unless middleware answered
}

// relay sends an order through the whole app, so that the gate and the guards decide.
func (c *console) relay(e echo.Context) error {
	x := pipeline.From(e.Request().Context())
	path := c.endpoint()
	if path == "" {
		return problem.New(http.StatusNotFound, "the app has no MCP adapter")
	}
	data, err := x.Body()
	if err != nil {
		return err
	}
	var o order
	if err := json.Unmarshal(data, &o); err != nil {
		return problem.New(http.StatusBadRequest, "the request is not what the page sends")
	}
	// The call is a request of its own, which takes only cancellation from the page's.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(x, cancel)()
	request, err := o.request(ctx, x.Client, path)
	if err != nil {
		return err
	}

	began := time.Now()
	response, err := c.app.Fetch(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	message, err := messageOf(response)
	if err != nil {
		return err
	}
	hide := pipeline.SecretsOf(request.Header, nil)
	return e.JSON(http.StatusOK, answer{response.StatusCode, hide.Redact(response.Header.Get("WWW-Authenticate")), millis(time.Since(began)), hide.Redact(message)})
}

// endpoint returns the path of the MCP endpoint, or "". Asking package mcp would link it into every app.
func (c *console) endpoint() string {
	for _, route := range c.app.Routes() {
		if r := inner(route); r.Gateway {
			return r.Path
		}
	}
	return ""
}

func (o *order) request(ctx context.Context, page pipeline.Client, path string) (*http.Request, error) {
	scheme, host, found := strings.Cut(o.Host, "://")
	if !found {
		scheme, host = page.Scheme, cmp.Or(o.Host, page.Host)
	}
	switch {
	case o.Method != "tools/list" && o.Method != "tools/call":
		return nil, problem.New(http.StatusUnprocessableEntity, "the console only lists and calls tools")
	case scheme != "http" && scheme != "https", host == "", !httpguts.ValidHostHeader(host):
		return nil, problem.New(http.StatusUnprocessableEntity, "give a host such as acme.example.com or https://acme.example.com")
	case !httpguts.ValidHeaderFieldValue(o.Authorization):
		return nil, problem.New(http.StatusUnprocessableEntity, "the credential has a character that no header can carry")
	}
	o.Params.Meta = map[string]any{
		"io.modelcontextprotocol/protocolVersion":    protocolVersion,
		"io.modelcontextprotocol/clientInfo":         map[string]string{"name": "kick-console", "version": "1"},
		"io.modelcontextprotocol/clientCapabilities": json.RawMessage(`{"elicitation":{"form":{},"url":{}}}`),
	}
	body, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": 1, "method": o.Method, "params": o.Params})
	if err != nil {
		return nil, err
	}
	header := http.Header{
		"Content-Type": {input.JSONType}, "Accept": {input.JSONType + ", text/event-stream"}, "User-Agent": {"kick-console"},
		"Mcp-Protocol-Version": {protocolVersion}, "Mcp-Method": {o.Method},
	}
	if o.Authorization != "" {
		header.Set("Authorization", o.Authorization)
	}
	if o.Params.Name != "" {
		header.Set("Mcp-Name", headerValue(o.Params.Name))
	}
	for name, value := range o.Mirrors {
		header.Set("Mcp-Param-"+name, headerValue(value))
	}
	request := &http.Request{
		Method: http.MethodPost, URL: &url.URL{Scheme: scheme, Host: host, Path: path}, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Header: header, Body: io.NopCloser(bytes.NewReader(body)), ContentLength: int64(len(body)),
	}
	return request.WithContext(ctx), nil
}

// headerValue puts text in the protocol's base64 form, unless it is safe as it is.
func headerValue(text string) string {
	if strings.HasPrefix(text, "=?") || strings.ContainsFunc(text, func(c rune) bool { return c <= ' ' || c > '~' }) {
		return "=?base64?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
	}
	return text
}

// messageOf returns a response's body. Of an event stream that is the last event, after any notices.
func messageOf(response *http.Response) (string, error) {
	data, err := io.ReadAll(response.Body)
	message := string(data)
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		for line := range strings.Lines(string(data)) {
			if event, ok := strings.CutPrefix(line, "data:"); ok {
				message = strings.TrimSpace(event)
			}
		}
	}
	return message, err
}
