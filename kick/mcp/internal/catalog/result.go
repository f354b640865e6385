package catalog

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/problem"
)

// Structure is how a tool's JSON becomes its structured content.
type Structure int

// The structures.
const (
	Unstructured Structure = iota // it has no output schema
	AsObject                      // its type is an object, or a nil pointer to one
	Wrapped                       // its type is something else
	ByKind                        // the user gave the schema, so only the value can tell
)

// result appends what a response means to the client, and releases it.
func (c *Catalog) result(dst []byte, r *Request, res *toolmap.Response) ([]byte, error) {
	defer res.Release()
	if code, message := c.incomplete(r, res); code != "" {
		return c.failure(dst, r, code, message)
	}
	switch {
	case r.Kind != Tool && res.Status >= http.StatusMultipleChoices:
		return dst, errorOf(r, res)
	case r.Kind == Resource:
		return c.finish(append(appendContents(append(dst, `{"contents":[`...), r.Name, r.item.MIMEType, res), ']'), r, complete, &r.item.Cache), nil
	case r.Kind == Prompt:
		return c.prompt(dst, r, res)
	case res.Status >= http.StatusMultipleChoices:
		r.failed = true
		return c.finish(appendError(dst, c.errorText(res)), r, complete, nil), nil
	}
	return c.finish(appendSuccess(dst, r, res), r, complete, nil), nil
}

// incomplete explains a response that did not arrive whole.
func (c *Catalog) incomplete(r *Request, res *toolmap.Response) (code, message string) {
	return res.Incomplete(c.Limits, r.Kind == Tool && !r.item.ReadOnly)
}

// failure is a tool's error result, or for any other item a protocol error.
func (c *Catalog) failure(dst []byte, r *Request, code, message string) ([]byte, error) {
	if r.Kind != Tool {
		return dst, &Error{Code: CodeInternal, Message: message}
	}
	r.failed = true
	return c.finish(appendError(dst, toolmap.ErrorText(code, message, nil)), r, complete, nil), nil
}

func (c *Catalog) errorText(res *toolmap.Response) []byte {
	if text, ok := c.ToolError(res.Failure); ok && res.Status < http.StatusInternalServerError && !res.TooLarge {
		return text
	}
	return res.FailureText()
}

// errorOf is the protocol error for a resource or a prompt that failed.
func errorOf(r *Request, res *toolmap.Response) *Error {
	if r.Method == ReadResource && (res.Status == http.StatusNotFound || res.Status == http.StatusGone) {
		return notFound(r)
	}
	e := &Error{Code: CodeInternal, Message: fmt.Sprintf("%d %s", res.Status, http.StatusText(res.Status))}
	switch {
	case res.Status == http.StatusBadRequest || res.Status == http.StatusUnprocessableEntity:
		e.Code = CodeInvalidParams
	case res.Status < http.StatusInternalServerError:
		e.Code = CodeRefused
	}
	var p problem.Problem
	if body, ok := res.JSON(); ok && res.MediaType() == problem.ContentType && p.UnmarshalJSON(body) == nil {
		if e.Data = append(e.Data, body...); p.Detail != "" {
			e.Message += ": " + p.Detail
		}
	}
	return e
}

var errNotJSON = &Error{Code: CodeInternal, Message: "middleware changed the answer into something that cannot be sent"}

// prompt appends the messages that a prompt has answered with.
func (c *Catalog) prompt(dst []byte, r *Request, res *toolmap.Response) ([]byte, error) {
	messages, ok := res.JSON()
	if !ok {
		return dst, errNotJSON
	}
	dst = jsonx.AppendQuote(append(dst, `{"description":`...), r.item.Description)
	return c.finish(append(append(dst, `,"messages":`...), messages...), r, complete, nil), nil
}

// finish closes the result object that dst is writing. Cache is nil for what is never kept.
func (c *Catalog) finish(dst []byte, r *Request, resultType string, cache *Cache) []byte {
	if !r.Modern {
		return append(dst, '}')
	}
	if cache != nil {
		if r.State != "" || r.Responses != nil { // it depends on answers, which are no part of a cache's key
			cache = &Cache{}
		}
		dst = strconv.AppendInt(append(dst, `,"ttlMs":`...), cache.TTL.Milliseconds(), 10)
		dst = append(append(append(dst, `,"cacheScope":"`...), cache.Scope()...), '"')
	}
	dst = append(append(dst, `,"resultType":"`...), resultType...)
	dst = append(append(dst, `","_meta":{"io.modelcontextprotocol/serverInfo":`...), c.ServerInfo...)
	return append(dst, "}}"...)
}

const complete = "complete"
