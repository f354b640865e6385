// Package aitest has a scripted model, for tests of code that uses an agent.
//
// The script stands in for the model alone: its calls go through the app's real routes.
package aitest

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/kickgo/kickgo/kick/ai"
)

// A Step is one reply of a scripted model. Write your own for one that depends on the request.
type Step func(context.Context, *ai.Request) (*ai.Reply, error)

// Say answers with text.
func Say(text string) Step {
	return Reply(ai.Reply{Message: ai.Message{Text: text}, Stop: ai.StopDone})
}

// Call calls a tool. Arguments are encoded as JSON, unless they are a string, which is sent as it is.
func Call(tool string, arguments any) Step {
	text, written := arguments.(string)
	if !written {
		data, err := json.Marshal(arguments)
		if err != nil {
			return Fail(fmt.Errorf("aitest: the arguments for %s: %w", tool, err))
		}
		text = string(data)
	}
	return Reply(ai.Reply{Message: ai.Message{Calls: []ai.ToolCall{{Name: tool, Arguments: text}}}, Stop: ai.StopCalls})
}

// Together makes one reply of the text and the calls of several. It stops as the last one does.
func Together(steps ...Step) Step {
	return func(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
		all := &ai.Reply{Stop: ai.StopDone}
		for _, step := range steps {
			reply, err := step(ctx, req)
			if err != nil {
				return nil, err
			}
			all.Message.Text += reply.Message.Text
			all.Message.Calls, all.Stop = append(all.Message.Calls, reply.Message.Calls...), reply.Stop
		}
		return all, nil
	}
}

// Echo answers with the results of the calls just before it, one to a line.
func Echo(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
	var lines []string
	for _, result := range req.Messages[len(req.Messages)-1].Results {
		lines = append(lines, result.Text)
	}
	return Say(strings.Join(lines, "\n"))(ctx, req)
}

// Reply gives exactly this reply, such as a refusal, a cut-off or one with usage.
func Reply(reply ai.Reply) Step {
	return func(context.Context, *ai.Request) (*ai.Reply, error) { return &reply, nil }
}

// Fail fails with err, such as an *ai.ProviderError.
func Fail(err error) Step {
	return func(context.Context, *ai.Request) (*ai.Reply, error) { return nil, err }
}

// A Model is an ai.Provider that takes its steps in order, and fails when it has none left.
// It streams text a word at a time, and gives calls their ids. It is safe for concurrent use.
type Model struct {
	mu       sync.Mutex
	steps    []Step
	requests []ai.Request
}

// Script returns a model with these steps.
func Script(steps ...Step) *Model { return &Model{steps: slices.Clone(steps)} }

// Add adds steps to the end of the script.
func (m *Model) Add(steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps = append(m.steps, steps...)
}

// Requests returns what the model has been sent so far.
func (m *Model) Requests() []ai.Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// next records a request, and returns its number and its step.
func (m *Model) next(req *ai.Request) (int, Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, *req)
	if len(m.steps) == 0 {
		return len(m.requests), Fail(fmt.Errorf("aitest: the script has no step left for request %d", len(m.requests)))
	}
	step := m.steps[0]
	m.steps = m.steps[1:]
	return len(m.requests), step
}

// Generate takes the next step.
func (m *Model) Generate(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	number, step := m.next(req)
	scripted, err := step(ctx, req)
	if err != nil {
		return nil, err
	}
	reply := *scripted
	reply.Message.Role, reply.Message.Calls = ai.RoleAssistant, slices.Clone(reply.Message.Calls)
	for i := range reply.Message.Calls {
		if call := &reply.Message.Calls[i]; call.ID == "" {
			call.ID = fmt.Sprintf("call_%d_%d", number, i+1)
		}
	}
	for word := range strings.SplitAfterSeq(reply.Message.Text, " ") {
		if req.OnText != nil && word != "" {
			req.OnText(word)
		}
	}
	return &reply, nil
}
