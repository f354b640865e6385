package catalog

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// Find looks up the item that r names, and checks that its caller may use it.
// Serve does so too, if it has not been done.
func (c *Catalog) Find(r *Request) *Error {
	s := c.current()
	if r.catalog = c; r.item != nil || s.lists[r.Method] != nil {
		return nil
	}
	item := s.byKey[r.Kind][r.Name]
	if item != nil && (r.Method == ReadResource && item.Template != nil || !c.visible(item, &r.Caller, "")) {
		item = nil
	}
	if item == nil && r.Method == ReadResource {
		item = c.match(s, r)
	}
	switch {
	case item == nil:
		return notFound(r)
	case !r.Principal.HasScopes(item.Scopes...):
		return lacksScope(r.Kind, item)
	case item.fixed != nil && item.fixed.find != nil:
		return item.fixed.find(r, s, item)
	}
	r.item = item
	return nil
}

// visible runs an item's filter. One that panics hides the item.
func (c *Catalog) visible(item *Item, caller *Caller, uri string) (visible bool) {
	if item.Visible == nil {
		return true
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.Logger.Error("an MCP filter failed", "item", item.Key, "request_id", caller.RequestID, "error", caller.Redact(boot.Panic(cause).Error()))
		}
	}()
	return item.Visible(caller, uri)
}

// ErrNeedsSession reports a request of a 2025 client that has stopped at a question.
// Give it Ask and serve it again, and it goes on from there.
var ErrNeedsSession = errors.New("the call needs its session")

// Serve appends the result of r to dst. Its error is an [*Error] or [ErrNeedsSession].
func (c *Catalog) Serve(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	if c.Observer != nil {
		return c.observe(ctx, r, dst)
	}
	return c.serve(ctx, r, dst)
}

func (c *Catalog) serve(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	if err := c.Find(r); err != nil {
		return dst, err
	}
	// The endpoint has checked already, unless go-sdk could read arguments that it could not.
	if r.Modern && r.Header["Mcp-Method"] != nil {
		if err := r.CheckMirrors(); err != nil {
			return dst, err
		}
	}
	if p := c.Meter.refusal(ctx, r); p != nil {
		return c.refuse(dst, r, p)
	}
	if r.relayed != nil { // only now, since the endpoint holds its headers to the call as it was sent
		r.Name, r.Arguments = r.item.Key, r.relayed.arguments
	}
	var err error
	switch {
	case r.item == nil:
		dst, err = c.list(ctx, r, dst)
	case r.Method == Complete:
		dst, err = c.complete(ctx, r, dst)
	case r.item.fixed != nil:
		dst, err = c.answerFixed(r, dst)
	default:
		dst, err = c.converse(ctx, r, dst)
	}
	if err != ErrNeedsSession { //nolint:errorlint // it is never wrapped
		r.end()
	}
	return dst, err
}

// call runs an action for the caller of r.
func (c *Catalog) call(ctx context.Context, r *Request, action *toolmap.Action, arguments []byte) *toolmap.Response {
	in := pipeline.Inner{Header: http.Header{}, Client: r.Client, RemoteAddr: r.RemoteAddr, ID: r.RequestID, Verified: r.Verified, Call: r}
	if r.Method == CallTool {
		in.Tool = r.Name
	}
	r.Forward(in.Header, c.Forward)
	return action.Call(ctx, arguments, &in, c.Limits)
}

// fetchJSON runs an action that serves a resource or a prompt, and returns its JSON and status.
func (c *Catalog) fetchJSON(ctx context.Context, r *Request, action *toolmap.Action, arguments []byte) ([]byte, int, *Error) {
	res := c.call(ctx, r, action, arguments)
	defer res.Release()
	if code, message := c.incomplete(r, res); code != "" {
		return nil, res.Status, &Error{Code: CodeInternal, Message: message}
	}
	if res.Status >= http.StatusMultipleChoices {
		return nil, res.Status, errorOf(r, res)
	}
	body, ok := res.JSON()
	if !ok {
		return nil, res.Status, errNotJSON
	}
	return bytes.Clone(body), res.Status, nil
}
