package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/routing"
)

// An instantModel makes its calls and then repeats the last result, so that a run's time is Kick's own.
type instantModel struct{ calls []ai.ToolCall }

func (m instantModel) Generate(_ context.Context, req *ai.Request) (*ai.Reply, error) {
	results := req.Messages[len(req.Messages)-1].Results
	if len(results) == 0 {
		return &ai.Reply{Message: ai.Message{Calls: m.calls}, Stop: ai.StopCalls}, nil
	}
	if i := slices.IndexFunc(results, func(r ai.ToolResult) bool { return r.IsError }); i >= 0 {
		return nil, fmt.Errorf("a call failed: %s", results[i].Text)
	}
	return &ai.Reply{Message: ai.Message{Text: results[len(results)-1].Text}, Stop: ai.StopDone}, nil
}

// agentServer has routes that each start a run, in which the model makes so many calls.
func agentServer(tools, calls int) func() (http.Handler, error) {
	return func() (http.Handler, error) {
		call := ai.ToolCall{ID: "call", Name: "create_0", Arguments: encode(newTask)}
		agent := ai.Adapter(ai.Options{Provider: instantModel{slices.Repeat([]ai.ToolCall{call}, calls)}, User: func(context.Context) string { return "ada" }})
		running := func(run ai.Run) func(context.Context, routing.None) (string, error) {
			return func(ctx context.Context, _ routing.None) (string, error) {
				result, err := agent.Run(ctx, run)
				return result.Text, err
			}
		}
		routes := []routing.Route{
			routing.Post("/run", running(ai.Run{Prompt: "Add it."})),
			routing.Post("/remembered", running(ai.Run{Prompt: "Add it.", Conversation: "bench"})),
			routing.Post("/typed", func(ctx context.Context, _ routing.None) (Task, error) {
				task, _, err := ai.Ask[Task](ctx, agent, ai.Run{Prompt: "Add it."})
				return task, err
			}),
		}
		for i := range tools {
			name := fmt.Sprint("create_", i)
			routes = append(routes, routing.Post("/"+name, createTask, ai.Tool{Name: name, Description: createDescription}))
		}
		return boot(moduleOf(routes...), agent)
	}
}

func agentCases() []benchCase {
	on := func(name, path string, tools, calls int) benchCase {
		r := httpRequest(http.MethodPost, path, "", http.StatusOK, equals(create(newTask)))
		return benchCase{name: "agent run, " + name, contenders: []contender{inProcess(kickName, agentServer(tools, calls), r)}}
	}
	return []benchCase{
		on("1 call among 10 tools", "/run", 10, 1),
		on("1 call among 1,000 tools", "/run", 1000, 1),
		on("100 calls in one step", "/run", 10, 100),
		on("1 call and a typed answer", "/typed", 10, 1),
		on("1 call in a long conversation", "/remembered", 10, 1),
	}
}
