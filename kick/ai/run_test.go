package ai_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

type item struct {
	ID   int    `path:"id"`
	Name string `json:"name" validate:"required"`
}

func rename(_ context.Context, in item) (string, error) { return fmt.Sprint(in.ID, "=", in.Name), nil }

func TestARunStreamsAndAddsUpUsage(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{Instructions: "Be brief.", MaxTokens: 99}, routes{routing.Put("/items/:id", rename, tool("rename"))})
	thought := &ai.Opaque{Provider: "test", Data: []byte(`"signed"`)}
	var events []string
	result, err := r.run(ai.Run{Instructions: "Be kind.", OnEvent: func(e ai.Event) {
		switch {
		case e.Call != nil:
			events = append(events, "call "+e.Call.Name)
		case e.Result != nil:
			events = append(events, e.Result.CallID+" gave "+e.Result.Text)
		default:
			events = append(events, e.Text)
		}
	}}, aitest.Reply(ai.Reply{Stop: ai.StopCalls, Usage: ai.Usage{InputTokens: 10, OutputTokens: 2}, Message: ai.Message{
		Opaque: thought, Calls: []ai.ToolCall{{ID: "a", Name: "rename", Arguments: `{"id":"7","name":"tea"}`}},
	}}), aitest.Reply(ai.Reply{Stop: ai.StopDone, Usage: ai.Usage{InputTokens: 20, CachedTokens: 8, OutputTokens: 3}, Message: ai.Message{Text: "All done"}}))

	expect.DeepEqual(t, err, nil)
	expect.DeepEqual(t, events, []string{"call rename", "a gave 7=tea", "All ", "done"})
	expect.DeepEqual(t, result.Usage, ai.Usage{InputTokens: 30, CachedTokens: 8, OutputTokens: 5})
	expect.DeepEqual(t, []any{result.Text, result.Steps, len(result.Messages)}, []any{"All done", 2, 4})
	last := r.lastRequest()
	expect.DeepEqual(t, []any{last.System, last.MaxTokens, last.Messages[1].Opaque}, []any{"Be brief.\n\nBe kind.", 99, thought})
}

func TestWhatComesOfACallGoesBackToTheModel(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{MaxResultBytes: 500}, routes{
		routing.Put("/items/:id", rename, tool("rename")),
		routing.Get("/secret", func(context.Context, routing.None) (string, error) { return "", errors.New("hunter2") }, tool("secret")),
		routing.Get("/panic", func(context.Context, routing.None) (string, error) { panic("hunter2") }, tool("panic")),
		routing.Post("/big", func(context.Context, routing.None) (string, error) { return strings.Repeat("x", 501), nil }, tool("big")),
		routing.Get("/bytes", func(context.Context, routing.None) ([]byte, error) { return []byte{0, 255}, nil }, tool("bytes")),
		routing.Get("/list", func(context.Context, routing.None) ([]int, error) { return []int{1}, nil }, tool("list")),
		routing.Delete("/none", func(context.Context, routing.None) (routing.None, error) { return routing.None{}, nil }, tool("none")),
	})
	for _, c := range []struct {
		tool, arguments, want string
		isError               bool
	}{
		{"rename", `{"id":1}`, `"field":"name"`, true},
		{"rename", `{"id":1,"na`, "not valid JSON", true},
		{"renam", `{}`, `did you mean \"rename\"`, true},
		{"secret", "", `"status":500`, true},
		{"panic", "", `"status":500`, true},
		{"big", "", "must not be repeated", true},
		{"bytes", " ", "2 bytes of application/octet-stream", false},
		{"list", "null", "[1]", false},
		{"none", "{}", "Done (204 No Content).", false},
	} {
		result := r.call(t, ai.Run{}, c.tool, c.arguments)
		if result.IsError != c.isError || !strings.Contains(result.Text, c.want) || strings.Contains(result.Text, "hunter2") {
			t.Errorf("%s %s: got %+v, want %q", c.tool, c.arguments, result, c.want)
		}
	}
}

func TestTheCallsOfAStepRunTogetherUpToTheLimit(t *testing.T) {
	t.Parallel()
	var running, over atomic.Int32
	pair := make(chan struct{})
	meet := func(_ context.Context, in item) (int, error) {
		if running.Add(1) > 2 {
			over.Add(1)
		}
		defer running.Add(-1)
		select { // neither can go on alone
		case pair <- struct{}{}:
		case <-pair:
		}
		return in.ID, nil
	}
	r := newRig(t, ai.Options{MaxParallel: 2}, routes{routing.Put("/:id", meet, tool("meet"))})
	var calls []aitest.Step
	for id := range 6 {
		calls = append(calls, aitest.Call("meet", args{"id": id, "name": "x"}))
	}
	result, err := r.run(ai.Run{}, aitest.Together(calls...), aitest.Echo)
	expect.DeepEqual(t, []any{result.Text, err, over.Load()}, []any{"0\n1\n2\n3\n4\n5", nil, int32(0)})
}

func TestCallsThatTheModelCouldNotFinishOrHearOfAreNeverRun(t *testing.T) {
	t.Parallel()
	r := newRig(t, ai.Options{}, routes{routing.Post("/wipe", never(t), tool("wipe")), routing.Get("/look", ok, tool("look"))})
	for stop, want := range map[ai.StopReason]error{ai.StopCutOff: ai.ErrCutOff, ai.StopRefusal: ai.ErrRefused, "unheard-of": ai.ErrCutOff, ai.StopCalls: ai.ErrStepLimit} {
		result, err := r.run(ai.Run{MaxSteps: 2}, aitest.Call("look", nil), aitest.Together(aitest.Call("wipe", "{}"), aitest.Reply(ai.Reply{Stop: stop})))
		expect.DeepEqual(t, []any{err, result.Steps, len(result.Messages)}, []any{want, 2, 3})
	}
}

func TestCancellingEndsTheCallsAndStartsNoMore(t *testing.T) {
	t.Parallel()
	begun := make(chan struct{})
	wait := func(ctx context.Context, _ routing.None) (string, error) {
		close(begun)
		<-ctx.Done()
		return "", ctx.Err()
	}
	r := newRig(t, ai.Options{MaxParallel: 1}, routes{routing.Post("/wait", wait, tool("wait")), routing.Post("/wipe", never(t), tool("wipe"))})
	r.model.Add(aitest.Together(aitest.Call("wait", nil), aitest.Call("wipe", nil)))
	r.inside("/work", func(ctx context.Context) {
		ctx, cancel := context.WithCancel(ctx)
		go func() { <-begun; cancel() }()
		result, err := r.agent.Run(ctx, ai.Run{Prompt: "Go.", Conversation: "c"})
		expect.DeepEqual(t, err, context.Canceled)
		fails(t, result.Messages[2].Results[0], "may have completed")
		fails(t, result.Messages[2].Results[1], "not_run")
	})
	_, _ = r.run(ai.Run{Conversation: "c"}, aitest.Say("Hello."))
	expect.DeepEqual(t, len(r.lastRequest().Messages), 4) // the next run learns what was begun
}

func TestASlowCallTimesOut(t *testing.T) {
	t.Parallel()
	wait := func(ctx context.Context, _ routing.None) (string, error) { <-ctx.Done(); return "", ctx.Err() }
	r := newRig(t, ai.Options{ToolTimeout: time.Millisecond}, routes{routing.Post("/wait", wait, tool("wait"))})
	fails(t, r.call(t, ai.Run{}, "wait", nil), "timeout", "may have completed")
}

func TestAWriteNeedsBothApprovers(t *testing.T) {
	t.Parallel()
	var asked []string
	approver := func(who string, yes bool, err error) ai.Approver {
		return func(_ context.Context, tool ai.ToolDefinition, call ai.ToolCall) (bool, error) {
			asked = append(asked, fmt.Sprint(who, " ", tool.Route, " ", call.Arguments))
			return yes || call.Name == "save", err
		}
	}
	search := tool("search")
	search.ReadOnly = new(true)
	r := newRig(t, ai.Options{Approve: approver("app", false, nil)}, routes{
		routing.Get("/look", ok, tool("look")), routing.Post("/search", ok, search),
		routing.Post("/save", ok, tool("save")), routing.Post("/wipe", never(t), tool("wipe")),
	})
	yes := ai.Run{Approve: approver("run", true, nil)}
	for _, name := range []string{"look", "search", "save"} {
		expect.DeepEqual(t, r.call(t, yes, name, "{}").Text, "ok")
	}
	fails(t, r.call(t, yes, "wipe", "{}"), "not_approved")
	expect.DeepEqual(t, asked, []string{"app POST /save {}", "run POST /save {}", "app POST /wipe {}"})

	no := func(context.Context, ai.ToolDefinition, ai.ToolCall) (bool, error) { return false, nil }
	fails(t, r.call(t, ai.Run{Approve: no}, "save", nil), "not_approved")

	gone := errors.New("nobody is there")
	result, err := r.run(ai.Run{Approve: approver("run", true, gone)}, aitest.Together(aitest.Call("look", nil), aitest.Call("save", nil), aitest.Call("wipe", nil)))
	expect.DeepEqual(t, []any{err, len(result.Messages[2].Results)}, []any{gone, 3})
	for _, unrun := range result.Messages[2].Results {
		fails(t, unrun, "not_run")
	}
}

func TestATypedAnswerIsCheckedAndAskedForAgain(t *testing.T) {
	t.Parallel()
	type verdict struct {
		Stars int    `json:"stars" validate:"required,max=5"`
		Note  string `json:"note"`
	}
	r := newRig(t, ai.Options{MaxSteps: 3}, nil)
	r.model.Add(aitest.Say("Sure!"), aitest.Say(`{"stars":9,"note":"stale"}`), aitest.Say("```json\n{\"stars\":\"4\",\"note\":null}\n```"))
	answer, result, err := r.agent.Ask[verdict](t.Context(), ai.Run{Prompt: "Rate it."})
	expect.DeepEqual(t, []any{answer, result.Steps, err}, []any{verdict{Stars: 4}, 3, nil})
	expect.Contains(t, string(r.lastRequest().AnswerSchema), `"maximum":5`, `"required":["stars"]`)
	expect.Contains(t, r.lastRequest().Messages[4].Text, `"field":"stars"`)

	r.model.Add(aitest.Say(""), aitest.Say("[]"), aitest.Say(`{"note":"x"}`))
	answer, _, err = r.agent.Ask[verdict](t.Context(), ai.Run{Prompt: "Rate it."})
	p, _ := problem.From(err)
	expect.DeepEqual(t, []any{answer, errors.Is(err, ai.ErrStepLimit), p.Code}, []any{verdict{}, true, "step_limit"})

	_, _, err = r.agent.Ask[[]string](t.Context(), ai.Run{Prompt: "List them."})
	expect.Contains(t, err.Error(), "not a struct")
}

func TestAFailedRunIsAProblemThatQuotesNoService(t *testing.T) {
	t.Parallel()
	var r rig
	r = newRig(t, ai.Options{}, routes{routing.Post("/ask", func(ctx context.Context, in struct {
		Prompt string `json:"prompt"`
	}) (*ai.Result, error) {
		return r.agent.Run(ctx, ai.Run{Prompt: in.Prompt})
	})})
	said := errors.New("bad key sk-1")
	r.model.Add(aitest.Fail(&ai.ProviderError{Status: 401, Err: said}), aitest.Fail(&ai.ProviderError{Retryable: true, RetryAfter: 1500 * time.Millisecond, Err: said}))
	expect.DeepEqual(t, r.Do(http.MethodPost, "/ask", args{"prompt": "Go."}).Problem(http.StatusBadGateway).Detail, "the model's service refused the request")
	busy := r.Do(http.MethodPost, "/ask", args{"prompt": "Go."})
	expect.DeepEqual(t, []string{busy.Problem(http.StatusServiceUnavailable).Code, busy.Header.Get("Retry-After")}, []string{"model_unavailable", "2"})
	r.Do(http.MethodPost, "/ask", args{"prompt": " "}).Problem(http.StatusUnprocessableEntity)
}

func TestAnAgentThatCallsItselfComesToAnEnd(t *testing.T) {
	t.Parallel()
	var r rig
	var once sync.Once
	var deepest error
	r = newRig(t, ai.Options{}, routes{routing.Post("/again", func(ctx context.Context, _ routing.None) (string, error) {
		_, err := r.agent.Run(ctx, ai.Run{Prompt: "Again."})
		once.Do(func() { deepest = err })
		return "", err
	}, tool("again"))})
	again := aitest.Call("again", nil)
	_, err := r.run(ai.Run{}, again, again, again, again, aitest.Echo, aitest.Echo, aitest.Echo, aitest.Echo)
	expect.DeepEqual(t, err, nil)
	expect.Contains(t, deepest.Error(), "508")
}
