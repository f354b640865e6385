package mcp

import (
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/problem"
)

// A ToolError is a failure that a model can act on. In a tool call it is an error result
// whose text is {"error":{"code","message","data"}}; over HTTP it is a problem with that code.
type ToolError struct {
	// Code is a stable word, such as "out_of_stock".
	Code string
	// Message says what happened, and what to do instead.
	Message string
	// Data is any further detail that can be written as JSON.
	Data any
	// Status is the HTTP status, from 400 to 499. Default: 422.
	Status int
}

func (e ToolError) Error() string { return e.Code + ": " + e.Message }

// Problem makes e a problem.Describer.
func (e ToolError) Problem() *problem.Problem {
	p := &problem.Problem{Status: e.Status, Code: e.Code, Detail: e.Message}
	if e.Status/100 != 4 {
		p.Status = http.StatusUnprocessableEntity
	}
	if e.Data != nil {
		p.Extensions = map[string]any{"data": e.Data}
	}
	return p
}

// toolErrorText returns the text of err if the caller was answered with a ToolError. One that
// is only the Cause of another problem was not meant for them.
func toolErrorText(err error) ([]byte, bool) {
	described, _ := errors.AsType[problem.Describer](err)
	e, ok := described.(ToolError)
	if pointer, isPointer := described.(*ToolError); isPointer && pointer != nil {
		e, ok = *pointer, true
	}
	if !ok {
		return nil, false
	}
	var data []byte
	if e.Data != nil {
		data, _ = jsonx.Marshal(e.Data) // had this failed, the route would have answered 500
	}
	return catalog.ErrorText(e.Code, e.Message, data), true
}
