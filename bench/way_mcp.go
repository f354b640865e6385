package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick"
)

// throughMCP sends the work to the endpoint, on 2026-07-28.
func throughMCP(w work) (*runner, error) {
	return w.run(func(w work, app *kick.App) (func() error, error) { return w.converse(inApp(app)) })
}

// throughSession sends the work to the endpoint, in a 2025-11-25 session.
func throughSession(w work) (*runner, error) {
	return w.run(func(w work, app *kick.App) (func() error, error) {
		session, err := openSession(app, "2025-11-25", w.header)
		method, params := w.message()
		if w.notices > 0 {
			params["_meta"] = object{"progressToken": 1}
		}
		r := post(envelope(1, method, params), w.response).withAll(session)
		if w.confirms {
			return sender(confirming(app, session), r), err
		}
		return sender(app, r), err
	})
}

// converse returns the operation that does the work on 2026-07-28.
func (w work) converse(send transport) (func() error, error) {
	if !w.confirms {
		return send(w.modern(nil)), nil
	}
	return twoRounds(send, w.modern(nil), func(question []byte) (request, error) {
		asked, err := resultOf(question)
		return w.modern(object{"requestState": asked.RequestState, "inputResponses": confirmed}), err
	})
}

// message returns the work as an MCP request, in what both eras share.
func (w work) message() (method string, params object) {
	if w.method == "" {
		return "tools/call", object{"name": toolName, "arguments": w.arguments}
	}
	params = object{}
	maps.Copy(params, w.params)
	return w.method, params
}

// modern returns the work as a 2026-07-28 request, with more params.
func (w work) modern(more object) request {
	method, params := w.message()
	maps.Copy(params, more)
	var members string
	for _, name := range slices.Sorted(maps.Keys(params)) {
		members += fmt.Sprintf("%q:%s,", name, encode(params[name]))
	}
	name, _ := cmp.Or(params["name"], params["uri"]).(string)
	r := modern(method, name, members, w.response).withAll(w.header)
	if w.notices > 0 {
		r.body = strings.Replace(r.body, `"_meta":{`, `"_meta":{"progressToken":1,`, 1)
	}
	return r
}

// response checks all that a server sent for the work's request.
func (w work) response(answer []byte) error {
	r, err := resultOf(answer)
	if err != nil {
		return err
	}
	return errors.Join(counts(w.notices, "notifications/progress")(answer), w.result(r))
}

// result checks the handler's answer, wherever a result of this method has it.
func (w work) result(r result) error {
	switch {
	case r.IsError != (w.failure != 0):
		return fmt.Errorf("isError is %v", r.IsError)
	case r.StructuredContent != nil && len(r.Content) == 1:
		return errors.Join(w.answer(r.Content[0].payload()), w.answer(r.StructuredContent))
	case len(r.Content) == 1:
		return w.answer(r.Content[0].payload())
	case len(r.Contents) == 1:
		return w.answer(r.Contents[0].payload())
	case len(r.Messages) == 1:
		return w.answer(r.Messages[0].Content.payload())
	}
	return w.answer(r.raw)
}
