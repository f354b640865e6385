package ai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/kick/problem"
)

// A Run is one thing that a user asks of the agent. Only Prompt is required.
type Run struct {
	// Prompt is what the user says.
	Prompt string
	// Instructions follow Options.Instructions in the system prompt.
	Instructions string
	// Conversation names one of this user's conversations on this host, in up to 128 bytes. The
	// run sees its latest messages, and adds its own. Default: nothing is remembered.
	Conversation string
	// Tools names the only tools that the model is shown and can call. Nil is all of them, and
	// an empty list is none.
	Tools []string
	// Approve must agree to each call that is not read-only, after Options.Approve has.
	Approve Approver
	// OnEvent is told what happens as it happens, on the goroutine of the run.
	OnEvent func(Event)
	// Provider replaces Options.Provider.
	Provider Provider
	// MaxSteps replaces Options.MaxSteps.
	MaxSteps int
}

// An Event is a piece of a run in progress. Exactly one of its fields is set.
type Event struct {
	Text   string      `json:"text,omitempty"`   // more of the model's text
	Call   *ToolCall   `json:"call,omitempty"`   // a call that it has made
	Result *ToolResult `json:"result,omitempty"` // what came of one, in the order that they end
}

// A Result is what came of a run.
type Result struct {
	// Text is that of the model's last message: the answer, unless the run failed.
	Text string
	// Messages are the prompt and each step that was completed. Every call has its result.
	Messages []Message
	// Steps is how many times the model replied.
	Steps int
	// Usage is the sum over those replies.
	Usage Usage
}

// Run has the model answer a prompt, calling tools as the user of the request that ctx belongs
// to. A call that fails is no error of the run: the model is told, and can try something else.
//
// The result is never nil. With an error it holds what happened up to then, since calls that
// have run are not undone. The error is [ErrStepLimit], [ErrCutOff], [ErrRefused], that of
// ctx, or one from the provider, the memory or an Approver. A handler can return it as it is.
func (a *Agent) Run(ctx context.Context, run Run) (*Result, error) {
	return (&runner{agent: a, Run: run}).run(ctx)
}

// A runner is one run in progress.
type runner struct {
	Run
	agent   *Agent
	user    user
	tools   *toolset
	request Request
	result  Result
	accept  func(text string) error // of a typed answer, or nil
}

var errNotBooted = errors.New("ai: the agent can run only once its app has booted")

// deepest is how many tool calls a run may be inside of, which ends an agent that calls itself.
const deepest = 3

func (r *runner) run(ctx context.Context) (*Result, error) {
	key, err := r.prepare(ctx)
	if err != nil {
		return &r.result, err
	}
	remembered := len(r.request.Messages)
	r.say(Message{Role: RoleUser, Text: r.Prompt})
	err = r.loop(ctx)
	r.result.Messages = r.request.Messages[remembered:]
	if r.Conversation != "" && len(r.result.Messages) > 1 { // after a failure too, or the next run would repeat its writes
		if unsaved := r.agent.options.Memory.Append(context.WithoutCancel(ctx), key, r.result.Messages); unsaved != nil {
			err = errors.Join(err, fmt.Errorf("ai: saving the conversation: %w", unsaved))
		}
	}
	return &r.result, err
}

// prepare finds the user, their tools and their conversation so far.
func (r *runner) prepare(ctx context.Context) (key ConversationKey, err error) {
	a, o := r.agent, &r.agent.options
	if !a.started {
		return key, errNotBooted
	}
	switch r.user = a.userOf(ctx); {
	case strings.TrimSpace(r.Prompt) == "":
		return key, problem.New(http.StatusUnprocessableEntity, "the prompt is empty")
	case r.user.depth > deepest:
		return key, problem.New(http.StatusLoopDetected, "agents have called each other more than %d deep", deepest)
	}
	if r.tools, err = a.tools.narrow(r.Tools, func(t *tool) bool { return r.has(ctx, t) }); err != nil {
		return key, err
	}
	if r.MaxSteps = cmp.Or(r.MaxSteps, o.MaxSteps); r.Provider == nil {
		r.Provider = o.Provider
	}
	r.request.System = strings.TrimSpace(o.Instructions + "\n\n" + r.Instructions)
	r.request.Tools, r.request.MaxTokens = r.tools.specs, o.MaxTokens
	if r.OnEvent != nil {
		r.request.OnText = func(delta string) {
			if delta != "" {
				r.OnEvent(Event{Text: delta})
			}
		}
	}
	if r.Conversation == "" {
		return key, nil
	}
	if key, err = a.keyOf(ctx, r.user, r.Conversation); err != nil {
		return key, err
	}
	history, err := o.Memory.Load(ctx, key)
	if err != nil {
		return key, fmt.Errorf("ai: loading the conversation: %w", err)
	}
	r.request.Messages = slices.Clip(window(history, o.Window, func(Message) int { return 1 }))
	return key, nil
}

func (r *runner) loop(ctx context.Context) error {
	for {
		message, err := r.generate(ctx)
		if err != nil {
			return err
		}
		last := r.result.Steps >= r.MaxSteps
		if len(message.Calls) > 0 {
			if last { // the model would never learn what they did
				return ErrStepLimit
			}
			results, err := r.callAll(ctx, message.Calls)
			if r.say(message, Message{Role: RoleTool, Results: results}); err != nil {
				return err
			}
			continue
		}
		if message.Text != "" { // services refuse an empty message
			r.say(message)
		}
		if r.accept == nil {
			return nil
		}
		if err = r.accept(message.Text); err == nil {
			return nil
		} else if last {
			return fmt.Errorf("%w: its last answer was not valid: %w", ErrStepLimit, err)
		}
		r.say(correction(err))
	}
}

// generate takes one step, and returns the model's message only if that is whole.
func (r *runner) generate(ctx context.Context) (Message, error) {
	if err := ctx.Err(); err != nil {
		return Message{}, err
	}
	request := r.request // a provider may keep it
	reply, err := r.Provider.Generate(ctx, &request)
	if err != nil {
		return Message{}, cmp.Or(ctx.Err(), err)
	}
	r.result.Steps, r.result.Text = r.result.Steps+1, reply.Message.Text
	r.result.Usage.add(reply.Usage)
	switch reply.Stop {
	case StopDone, StopCalls:
		message := reply.Message
		message.Role = RoleAssistant
		return message, nil
	case StopRefusal:
		return Message{}, ErrRefused
	default:
		return Message{}, ErrCutOff
	}
}

func (r *runner) say(messages ...Message) {
	r.request.Messages = append(r.request.Messages, messages...)
}

func (r *runner) emit(event Event) {
	if r.OnEvent != nil {
		r.OnEvent(event)
	}
}
