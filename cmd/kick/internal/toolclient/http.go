package toolclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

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
	refusal, hasReason := errors.AsType[*jsonrpc.Error](err)
	switch status := b.status.Load(); {
	case status == http.StatusUnauthorized && b.token == "":
		return errors.New("the server answers 401: pass a token with --token")
	case status == http.StatusUnauthorized:
		return errors.New("the server answers 401: it does not accept the token")
	case status == http.StatusForbidden && hasReason:
		return fmt.Errorf("the server answers 403: %s", refusal.Message)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return fmt.Errorf("the server answers %d: give the endpoint's whole URL, whose path is /_mcp/messages by default", status)
	case status/100 == 3:
		return fmt.Errorf("the server answers %d: give the URL that it redirects to", status)
	}
	return err
}
