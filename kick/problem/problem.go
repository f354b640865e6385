// Package problem describes errors to callers, as RFC 9457 problem details.
//
// A handler that returns a [*Problem], or an error that wraps one, answers with it. Any
// other error is logged and answered with a plain 500, so its text never leaves the server.
package problem

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// ContentType is the media type of every error response.
const ContentType = "application/problem+json"

// A Problem is an error that is meant for the caller. Kick never changes one, so a
// package-level Problem can serve as a sentinel.
type Problem struct {
	// Type is a URI that names the kind of problem. Empty means about:blank.
	Type string `json:"type,omitempty"`
	// Title sums up the kind of problem. Default: the text of Status.
	Title string `json:"title"`
	// Status is the HTTP status, from 400 to 599. Any other is sent as 500.
	Status int `json:"status"`
	// Detail says what went wrong this time.
	Detail string `json:"detail,omitempty"`
	// Instance is a URI that names this occurrence.
	Instance string `json:"instance,omitempty"`
	// Code is a stable word for programs to switch on, such as "out_of_stock".
	Code string `json:"code,omitempty"`
	// Errors lists the fields at fault.
	Errors []FieldError `json:"errors,omitempty"`
	// RequestID is filled in on a 5xx response, to find its line in the log.
	RequestID string `json:"request_id,omitempty"`
	// Extensions are further members of the JSON object. They cannot replace the ones above.
	Extensions map[string]any `json:"-"`
	// Header is added to the response, for Retry-After or WWW-Authenticate.
	Header http.Header `json:"-"`
	// Cause is for the log and for errors.Is. It is never sent.
	Cause error `json:"-"`
}

// A FieldError is one fault in a request's input.
type FieldError struct {
	// Field is the name that the caller used, such as items[2].name.
	Field string `json:"field"`
	// Message completes a sentence about the field, such as "is required".
	Message string `json:"message"`
}

// New returns a problem with the given status, and a detail formatted as by fmt.Sprintf.
func New(status int, format string, args ...any) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

// Invalid returns the 422 that Kick itself sends for input that breaks its rules.
func Invalid(faults ...FieldError) *Problem {
	const named = 3
	var parts []string
	for _, f := range faults[:min(named, len(faults))] {
		parts = append(parts, strings.TrimSpace(f.Field+" "+f.Message))
	}
	if len(faults) > named {
		parts = append(parts, fmt.Sprintf("and %d more", len(faults)-named))
	}
	p := New(http.StatusUnprocessableEntity, "%s", strings.ReplaceAll(strings.Join(parts, "; "), "?; ", "? "))
	p.Errors = faults
	return p
}

// A Describer is an error of your own that knows how callers should see it.
type Describer interface {
	error
	Problem() *Problem
}

// From returns the problem that err is, wraps or describes.
func From(err error) (*Problem, bool) {
	d, ok := errors.AsType[Describer](err)
	if !ok {
		return nil, false
	}
	p := d.Problem()
	return p, p != nil
}

// Problem returns p, which makes it a [Describer].
func (p *Problem) Problem() *Problem { return p }

func (p *Problem) Error() string {
	text := fmt.Sprintf("%d %s", p.Status, http.StatusText(p.Status))
	if p.Detail != "" {
		text += ": " + p.Detail
	}
	if p.Cause != nil {
		text += ": " + p.Cause.Error()
	}
	return text
}

// Unwrap returns the cause.
func (p *Problem) Unwrap() error { return p.Cause }
