package mcp

import (
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/toolmap"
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

	_ [0]func() // keeps errors.Is from using ==, which panics if Data is a map or a slice
}

func (e ToolError) Error() string { return e.Code + ": " + e.Message }

// Is lets errors.Is match a ToolError that has the same Code.
func (e ToolError) Is(target error) bool {
	other, ok := asToolError(target)
	return ok && other.Code == e.Code
}

func asToolError(err error) (ToolError, bool) {
	switch e := err.(type) { //nolint:errorlint // its callers have done the unwrapping
	case ToolError:
		return e, true
	case *ToolError:
		if e != nil {
			return *e, true
		}
	}
	return ToolError{}, false
}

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
	e, ok := asToolError(described)
	if !ok {
		return nil, false
	}
	var data []byte
	if e.Data != nil {
		data, _ = jsonx.Marshal(e.Data) // had this failed, the route would have answered 500
	}
	return toolmap.ErrorText(e.Code, e.Message, data), true
}
