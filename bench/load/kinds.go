package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing/iotest"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

// A call is one of the mixed load. Its text is like no other's, so that an answer that is
// meant for another call is a wrong one.
type call struct {
	worker   worker
	caller   caller // of either era
	n, round int
	text     string
}

func (c call) note() string { return noteOf(c.text) }

func (c call) tool(ctx context.Context, name string) *reply {
	return c.caller.call(ctx, c.n, name, c.note())
}

func (c call) route(ctx context.Context, path, body string) *reply {
	return c.worker.send(ctx, http.MethodPost, path, body)
}

// A kind of call has its share of the load. A slow one does not hold up its worker.
type kind struct {
	name        string
	perThousand int
	slow        bool
	run         func(context.Context, call) error
}

func (k *kind) make(ctx context.Context, c call) error {
	if err := k.run(ctx, c); err != nil {
		return fmt.Errorf("call %d (%s): %w", c.n, k.name, err)
	}
	return nil
}

const ok = http.StatusOK

var kinds = []kind{
	{"route", 250, false, func(ctx context.Context, c call) error { return c.route(ctx, "/echo", c.note()).is(ok, c.note()) }},
	{"invalid input", 20, false, func(ctx context.Context, c call) error {
		return c.route(ctx, "/echo", "{}").is(http.StatusUnprocessableEntity, `"field":"text"`)
	}},
	{"route that panics", 10, false, func(ctx context.Context, c call) error {
		return c.route(ctx, "/panic", c.note()).is(http.StatusInternalServerError)
	}},
	{"tool", 400, false, func(ctx context.Context, c call) error { return c.tool(ctx, "echo").is(ok, result(c.note())) }},
	{"tool that panics", 10, false, func(ctx context.Context, c call) error { return c.tool(ctx, "panic").is(ok, `"isError":true`) }},
	{"unknown tool", 4, false, func(ctx context.Context, c call) error {
		r := c.tool(ctx, c.text)
		return r.is(r.status(), `"code":-32602`)
	}},
	{"progress", 60, false, func(ctx context.Context, c call) error {
		return c.tool(ctx, "report").is(ok, `"message":"`+c.text+`"`, result(c.note()))
	}},
	{"list", 60, false, func(ctx context.Context, c call) error {
		return c.caller.request(ctx, c.n, "tools/list", "", "").is(ok, `"name":"echo"`, `"name":"swapped"`)
	}},
	{"read", 80, false, func(ctx context.Context, c call) error {
		return c.caller.request(ctx, c.n, "resources/read", c.uri(), `"uri":"`+c.uri()+`",`).is(ok, `"text":"note `+c.text+`"`)
	}},
	{"prompt", 30, false, func(ctx context.Context, c call) error {
		return c.caller.request(ctx, c.n, "prompts/get", "say", `"name":"say","arguments":`+c.note()+",").is(ok, `"text":"`+c.text+`"`)
	}},
	{"provider swap", 2, false, func(ctx context.Context, c call) error { return c.route(ctx, "/swap", "").is(http.StatusNoContent) }},
	{"tool of that provider", 46, false, func(ctx context.Context, c call) error { return c.tool(ctx, "swapped").is(ok, result(c.note())) }},
	{"timeout", 1, true, func(ctx context.Context, c call) error {
		return c.tool(ctx, "wait").is(ok, `"isError":true`, "timeout")
	}},
	{"cancellation", 6, false, cancelCall},
	{"disconnect in a call", 4, false, func(ctx context.Context, c call) error { return c.leave(c.tool(ctx, "wait")) }},
	{"disconnect in events", 2, false, func(ctx context.Context, c call) error {
		return c.leave(c.worker.send(ctx, http.MethodGet, "/events?text="+c.text, ""))
	}},
	{"disconnect in a body", 1, false, breakOff},
	{"question answered", 5, false, answer},
	{"question abandoned", 4, false, func(ctx context.Context, c call) error { return c.leave(c.tool(ctx, "ask")) }},
	{"listen stream", 3, false, func(ctx context.Context, c call) error { return c.watch(ctx, c.worker.modern) }},
	{"short session", 2, false, visit},
}

func (c call) uri() string { return "note://" + c.text }

// leave hangs up once the server has said the call's text.
func (c call) leave(r *reply) error {
	defer r.hangUp()
	return r.hears(c.text)
}

func cancelCall(ctx context.Context, c call) error {
	c.caller = c.worker.session
	r := c.tool(ctx, "wait")
	defer r.hangUp()
	if err := r.hears(c.text); err != nil {
		return err
	}
	notice := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, c.n)
	if err := c.caller.post(ctx, notice).is(http.StatusAccepted); err != nil {
		return err
	}
	rest, err := r.rest()
	if strings.Contains(rest, "data:") {
		return fmt.Errorf("it was answered: %.300s", rest)
	}
	return err
}

func breakOff(ctx context.Context, c call) error {
	body := io.MultiReader(strings.NewReader(`{"text":"`+filler+filler), iotest.ErrReader(errors.New("the client breaks off")))
	r := c.worker.stream(ctx, http.MethodPost, []string{"/echo", rpc.Endpoint}[c.round%2], body, 100<<10)
	if r.hangUp(); r.status() == ok {
		return errors.New("half a body was taken")
	}
	return nil
}

func answer(ctx context.Context, c call) error {
	r, reply := c.tool(ctx, "ask"), noteOf("yes to "+c.text)
	defer r.hangUp()
	line, err := r.await(c.text)
	var question struct {
		ID     json.RawMessage
		Result struct{ RequestState string }
	}
	if err = cmp.Or(err, json.Unmarshal([]byte(line), &question)); err != nil {
		return err
	}
	accept := `{"action":"accept","content":` + reply + "}"
	if !c.caller.session {
		again := fmt.Sprintf(`"requestState":%q,"inputResponses":{"reply":%s},`, question.Result.RequestState, accept)
		return c.caller.call(ctx, c.n, "ask", c.note(), again).is(ok, result(reply))
	}
	if err := c.caller.post(ctx, fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, question.ID, accept)).is(http.StatusAccepted); err != nil {
		return err
	}
	return r.is(ok, result(reply))
}

// watch subscribes to a resource of its own, hears of a change, and hangs up.
func (c call) watch(ctx context.Context, as caller) error {
	r := as.listen(ctx, c.uri())
	defer r.hangUp()
	if err := c.route(ctx, "/touch", noteOf(c.uri())).is(http.StatusNoContent); err != nil {
		return err
	}
	return r.hears(`"uri":"` + c.uri() + `"`)
}

// visit watches in a new session, which it then deletes or abandons.
func visit(ctx context.Context, c call) error {
	session, err := c.worker.begin(ctx, rpc.Handshake)
	if err != nil {
		return err
	}
	if err := c.watch(ctx, session); err != nil || c.round%2 == 0 {
		return err
	}
	return session.send(ctx, http.MethodDelete, session.path, "").is(http.StatusNoContent)
}
