package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// Fetch sends a request into the app as the caller of the MCP request that r's context
// belongs to: with their forwarded headers, host and address. The URL is a path, such as
// /api/v1/tasks.
func Fetch(r *http.Request) (*http.Response, error) {
	call := requestOf(r.Context())
	if call == nil {
		return nil, errors.New("mcp: Fetch needs a request made with the context of an MCP call")
	}
	for _, host := range []string{r.Host, r.URL.Host} {
		if host != "" && !strings.EqualFold(host, call.Client.Host) {
			return nil, fmt.Errorf("mcp: Fetch stays on the caller's host, and %s is another: give only a path", host)
		}
	}
	r = r.Clone(r.Context())
	if r.Host, r.URL.Host = "", ""; r.Header == nil {
		r.Header = http.Header{}
	}
	call.Forward(r.Header, call.Catalog().Forward)
	return pipeline.From(r.Context()).Route.Engine.Fetch(r)
}

// FetchJSON is [Fetch] for JSON. Body is nil for none. If the route fails, the error is its
// problem, so a handler that returns it passes that on. Escape what you put into path.
// A number that is decoded into an any is a [json.Number], so it keeps its digits.
func FetchJSON[Out any](ctx context.Context, method, path string, body any) (out Out, err error) {
	var data []byte
	if body != nil {
		if data, err = jsonx.Marshal(body); err != nil {
			return out, err
		}
	}
	r, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(data))
	if err != nil {
		return out, err
	}
	if body != nil {
		r.Header.Set("Content-Type", input.JSONType)
	}
	res, err := Fetch(r)
	if err != nil {
		return out, err
	}
	defer res.Body.Close()
	data, err = io.ReadAll(res.Body)
	var p problem.Problem
	switch {
	case err != nil || len(data) == 0 && res.StatusCode < http.StatusMultipleChoices:
		return out, err
	case res.StatusCode < http.StatusMultipleChoices:
		err = decodeExactly(data, &out)
		return out, err
	case res.Header.Get("Content-Type") == problem.ContentType && json.Unmarshal(data, &p) == nil:
		return out, &p
	}
	return out, fmt.Errorf("mcp: %s %s answered %s", method, r.URL.Path, res.Status)
}

func decodeExactly(data []byte, out any) error {
	if !json.Valid(data) { // a decoder would stop after the first value
		return errors.New("mcp: FetchJSON got an answer that is not JSON")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode(out)
}
