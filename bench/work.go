package main

import (
	"context"
	"net/http"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// An object is a JSON object.
type object = map[string]any

// A work is one description of what is asked of an app, and of the right answer. Each way in
// turns it into requests of its own.
type work struct {
	app

	// route is what HTTP asks for, with the arguments in its path, query or body. Unless the
	// work has a method, MCP and the agent call it as the tool.
	route     routing.Route
	arguments any
	// header has the caller's credentials. If they come from the app, signIn gets them.
	header http.Header
	signIn func(http.Handler) (http.Header, error)
	// method and params are an MCP request other than a call of the tool.
	method string
	params object
	// confirms is set if the handler first asks a question.
	confirms bool
	// notices is how many progress notices come ahead of the answer.
	notices int

	// answer checks what the handler gave, once it is out of its envelope.
	answer check
	// failure is the HTTP status of a work that must fail.
	failure int
}

const toolName = "work"

var tool = mcp.Tool{Name: toolName, Description: "The work of the benchmark."}

// calling returns the work of calling a route, in an app that has only that.
func calling(route routing.Route, arguments any, answer check) work {
	return work{routes: []routing.Route{route}, route: route, arguments: arguments, answer: answer}
}

// returning is a handler that has its answer ready.
func returning[T any](answer T) func(context.Context, routing.None) (T, error) {
	return func(context.Context, routing.None) (T, error) { return answer, nil }
}

// run boots the work's app, signs in, and repeats the operation that prepare returns.
func (w work) run(prepare func(work, *kick.App) (op func() error, err error)) (*runner, error) {
	return w.app.run(func(app *kick.App) (op func() error, err error) {
		if w.signIn != nil {
			if w.header, err = w.signIn(app); err != nil {
				return nil, err
			}
		}
		return prepare(w, app)
	})
}
