// Package toolclient lists and calls the tools of an MCP server, as a real client does.
package toolclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"reflect"
	"sync/atomic"
	"syscall"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
	"github.com/kickgo/kickgo/cmd/kick/internal/program"
	"github.com/kickgo/kickgo/internal/jsonx"
)

// A Client is connected to one server. Close it when done.
type Client struct {
	session *sdk.ClientSession
	explain func(error) error
	release func()
}

func connect(ctx context.Context, transport sdk.Transport, explain func(error) error, release func()) (*Client, error) {
	session, err := sdk.NewClient(&sdk.Implementation{Name: "kick", Version: "1"}, nil).Connect(ctx, transport, nil)
	if err != nil {
		release()
		return nil, explain(err)
	}
	return &Client{session, explain, release}, nil
}

// Start builds the local app, starts it with its services, and connects over stdio.
func Start(ctx context.Context, source program.Source, token string) (_ *Client, err error) {
	build, err := source.Build(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			build.Remove()
		}
	}()
	cmd, err := build.Stdio(ctx, "KICK_MCP_TOKEN="+token)
	if err != nil {
		return nil, err
	}
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, stdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = stdout
	process, err := child.Start(cmd)
	if err = errors.Join(err, stdout.Close()); err != nil {
		return nil, err
	}
	explain := func(err error) error {
		switch {
		case !errors.Is(err, sdk.ErrConnectionClosed) && !errors.Is(err, io.EOF) && !errors.Is(err, syscall.EPIPE):
			return err
		case token == "":
			return errors.New("the app ended before it answered; if it needs a token, pass --token or set KICK_MCP_TOKEN")
		}
		return errors.New("the app ended before it answered")
	}
	return connect(ctx, &sdk.IOTransport{Reader: replies, Writer: requests}, explain, func() {
		process.Stop(10 * time.Second)
		build.Remove()
	})
}

// Dial connects to a Streamable HTTP endpoint.
func Dial(ctx context.Context, url, token string) (*Client, error) {
	b := &bearer{token: token}
	client := &http.Client{Transport: b, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse // the token is for this URL alone
	}}
	return connect(ctx, &sdk.StreamableClientTransport{Endpoint: url, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}, b.explain, func() {})
}

// A bearer adds the token to requests, and keeps the last status to explain a failure by.
type bearer struct {
	token  string
	status atomic.Int64
}

func (b *bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); b.token != "" {
		r.Header.Set("Authorization", "Bearer "+b.token)
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && r.Method == http.MethodPost {
		b.status.Store(int64(response.StatusCode))
	}
	return response, err
}

func (b *bearer) explain(err error) error {
	switch status := b.status.Load(); {
	case status == http.StatusUnauthorized && b.token == "":
		return errors.New("the server answers 401: pass a token with --token")
	case status == http.StatusUnauthorized:
		return errors.New("the server answers 401: it does not accept the token")
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fmt.Errorf("the server answers %d: give the endpoint's whole URL, whose path is /_mcp/messages by default", status)
	case status/100 == 3:
		return fmt.Errorf("the server answers %d: give the URL that it redirects to", status)
	}
	return err
}

// Close ends the session, and stops the app if [Start] started it.
func (c *Client) Close() {
	_ = c.session.Close() // all answers are in
	c.release()
}

// Name returns the server's name for itself.
func (c *Client) Name() string {
	if result := c.session.InitializeResult(); result != nil && result.ServerInfo != nil {
		return result.ServerInfo.Name
	}
	return ""
}

// Tools returns the definitions of the caller's tools, from every page.
func (c *Client) Tools(ctx context.Context) ([]json.RawMessage, error) {
	all := []json.RawMessage{}
	for tool, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, c.explain(err)
		}
		definition, err := jsonx.Marshal(tool)
		if err != nil {
			return nil, err
		}
		all = append(all, definition)
	}
	return all, nil
}

// A Result is what a tool answers.
type Result struct {
	Content           []json.RawMessage `json:"content"`
	StructuredContent any               `json:"structuredContent,omitempty"`
	IsError           bool              `json:"isError"`
	// Texts has each block's text, or a line that says what else it is.
	Texts []string `json:"-"`
}

// Call calls a tool. An answer that says that the tool failed is no error.
func (c *Client) Call(ctx context.Context, name string, arguments json.RawMessage) (Result, error) {
	answer, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		return Result{}, c.explain(err)
	}
	result := Result{Content: []json.RawMessage{}, StructuredContent: answer.StructuredContent, IsError: answer.IsError}
	for _, block := range answer.Content {
		data, err := block.MarshalJSON()
		if err != nil {
			return Result{}, err
		}
		var head struct{ Type, Text string }
		if _ = json.Unmarshal(data, &head); head.Type != "text" { // it was just encoded
			head.Text = fmt.Sprintf("[%s content: --json shows it]", head.Type)
		}
		result.Content, result.Texts = append(result.Content, data), append(result.Texts, head.Text)
		// Go-sdk rounds the big numbers of structured content, which the text of it still has.
		for _, exact := range []string{head.Text, `{"result":` + head.Text + `}`} {
			var rounded any
			if json.Unmarshal([]byte(exact), &rounded) == nil && rounded != nil && reflect.DeepEqual(rounded, answer.StructuredContent) {
				result.StructuredContent = json.RawMessage(exact)
			}
		}
	}
	return result, nil
}
