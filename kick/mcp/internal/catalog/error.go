package catalog

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
)

// JSON-RPC error codes.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
	CodeRefused        = -32000
	CodeHeaderMismatch = -32020

	codeMissingCapability = -32021
	codeNoResource2025    = -32002
)

// An Error is a request that gets a JSON-RPC error instead of a result.
type Error struct {
	Code    int
	Message string
	Data    []byte // as JSON, or nil
	// Status, if set, has the HTTP endpoint refuse the whole request with it.
	Status int
	// Challenge is the OAuth error that goes with a 401 or a 403, and Scopes are those that it names.
	Challenge string
	Scopes    []string
}

func (e *Error) Error() string { return e.Message }

// Refusal returns an error that has an HTTP status.
func Refusal(status, code int, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// Append appends the JSON-RPC response that carries e. ID is JSON, or nil if it is not known.
func (e *Error) Append(dst, id []byte) []byte {
	if id == nil {
		id = []byte("null")
	}
	dst = jsonx.AppendQuote(fmt.Appendf(dst, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":`, id, e.Code), e.Message)
	if e.Data != nil {
		dst = append(append(dst, `,"data":`...), e.Data...)
	}
	return append(dst, "}}"...)
}

func notFound(r *Request) *Error {
	if r.Kind != Resource {
		return &Error{Code: CodeInvalidParams, Message: fmt.Sprintf("unknown %s %q", r.Kind, shape.Clip(r.Name))}
	}
	if len(r.Name) > maxURI {
		return &Error{Code: CodeInvalidParams, Message: fmt.Sprintf("the URI is longer than the limit of %d bytes", maxURI)}
	}
	e := &Error{Code: CodeInvalidParams, Message: "resource not found", Data: append(jsonx.AppendQuote([]byte(`{"uri":`), r.Name), '}')}
	if !r.Modern && r.Method != Complete {
		e.Code = codeNoResource2025
	}
	return e
}

func lacksScope(kind Kind, item *Item) *Error {
	e := Refusal(http.StatusForbidden, CodeRefused, "insufficient_scope: the %s %s needs the scopes: %s", kind, item.Key, strings.Join(item.Scopes, " "))
	e.Challenge, e.Scopes = "insufficient_scope", item.Scopes
	return e
}
