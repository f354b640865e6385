package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/routing"
)

// An instantModel makes its calls and then repeats the last result, so that a run's time is Kick's own.
type instantModel struct {
	calls []ai.ToolCall
	fail  bool // the calls must
}

func (m instantModel) Generate(_ context.Context, req *ai.Request) (*ai.Reply, error) {
	results := req.Messages[len(req.Messages)-1].Results
	if len(results) == 0 {
		return &ai.Reply{Message: ai.Message{Calls: m.calls}, Stop: ai.StopCalls}, nil
	}
	for _, result := range results {
		if result.IsError != m.fail {
			return nil, fmt.Errorf("a call gave %s", result.Text)
		}
	}
	return &ai.Reply{Message: ai.Message{Text: results[len(results)-1].Text}, Stop: ai.StopDone}, nil
}

// throughAgent sends a request that starts a run, in which the model calls the work's tool.
func throughAgent(w work) (*runner, error) { return w.agent(1, prompting(ai.Run{})) }

// An errand is what a route asks of the agent.
type errand func(context.Context, *ai.Agent) (string, error)

func prompting(run ai.Run) errand {
	run.Prompt = "See to it."
	return func(ctx context.Context, agent *ai.Agent) (string, error) {
		result, err := agent.Run(ctx, run)
		return result.Text, err
	}
}

// agent repeats an errand, in which the model makes so many calls in one step.
func (w work) agent(calls int, do errand) (*runner, error) {
	call := ai.ToolCall{ID: "call", Name: toolName, Arguments: encode(w.arguments)}
	agent := ai.Adapter(ai.Options{
		Provider: instantModel{slices.Repeat([]ai.ToolCall{call}, calls), w.failure != 0},
		ReuseMCP: true, MaxResultBytes: 4 << 20, User: func(context.Context) string { return "ada" },
	})
	w.routes = append(w.routes, routing.Post("/agent", func(ctx context.Context, _ routing.None) (string, error) { return do(ctx, agent) }))
	return w.with(agent).run(func(w work, app *kick.App) (func() error, error) {
		return sender(app, httpRequest(http.MethodPost, "/agent", "", http.StatusOK, w.answer).withAll(w.header)), nil
	})
}
