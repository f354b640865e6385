package main

import (
	"bytes"
	"context"
	"net/http"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/routing"
)

// singles is each feature that has one interface, on small and on large input.
func singles() []benchCase {
	row := func(name string, start func(n int) (*runner, error), small, large int) benchCase {
		return benchCase{name: named(name, small, large), contenders: []contender{
			{"Small", func() (*runner, error) { return start(small) }},
			{"Large", func() (*runner, error) { return start(large) }},
		}}
	}
	return []benchCase{
		row("server-sent events, #", streaming, 1, 1000),
		row("gzip of # orders", compressing, 3, 1000),
		row("download of a range, # KB", downloading, 1, 1000),
		row("ETag answered with 304, # lines", revalidating, 3, 2000),
		row("static file, # KB", servingFile, 1, 1000),
		row("OpenAPI document, # routes", servingOpenAPI, 10, 1000),
		row("readiness, # checks", probing, 1, 50),
		row("Fetch of # orders", fetching, 1, 1000),
		row("2025-03-26 batch, # calls", batching, 2, 64),
		row("agent, # calls in a step", callingAtOnce, 2, 100),
		row("agent, typed answer of # lines", answeringInType, 3, 2000),
		row("agent, long conversation, # lines a call", remembering, 3, 50),
		row("boot, # tools", booting, 10, 1000),
		row("boot with OpenAPI, # tools", bootingWithOpenAPI, 10, 1000),
		row("boot with settings, # items", bootingWithSettings, 1, 1000),
	}
}

// fetching calls App.Fetch, as a user's code would.
func fetching(orders int) (*runner, error) {
	return listingOrders(orders).run(func(w work, app *kick.App) (func() error, error) {
		c := &checker{request: w.request()}
		var answer bytes.Buffer
		return func() error {
			req, err := http.NewRequestWithContext(context.Background(), c.method, c.path, nil)
			if err != nil {
				return err
			}
			res, err := app.Fetch(req)
			if err != nil {
				return err
			}
			defer res.Body.Close()
			answer.Reset()
			if _, err := answer.ReadFrom(res.Body); err != nil {
				return err
			}
			return c.verify(res.StatusCode, answer.Bytes())
		}, nil
	})
}

func callingAtOnce(calls int) (*runner, error) { return ordering(3).agent(calls, prompting(ai.Run{})) }

func remembering(lines int) (*runner, error) {
	return ordering(lines).agent(1, prompting(ai.Run{Conversation: "bench"}))
}

// answeringInType has the model read an order, and give it as its answer.
func answeringInType(lines int) (*runner, error) {
	order := fresh(lines).order(lines)
	w := calling(routing.Get("/order", returning(order), tool), object{}, equals(order.receipt()))
	return w.agent(1, func(ctx context.Context, agent *ai.Agent) (string, error) {
		answer, _, err := agent.Ask[Order](ctx, ai.Run{Prompt: "What did I order?"})
		return encode(answer.receipt()), err
	})
}
