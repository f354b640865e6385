package ai_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

type Notes struct{ agent *ai.Agent }

func NewNotes(agent *ai.Agent) *Notes { return &Notes{agent} }

func (n *Notes) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/notes", n.Add, auth.Scopes("write"), ai.Tool{Name: "add_note", Description: "Add a note."}),
		routing.Post("/ask", n.Ask),
		routing.Post("/stream", n.Stream),
	}
}

type Note struct {
	Text string `json:"text" validate:"required"`
}

func (n *Notes) Add(ctx context.Context, in Note) (string, error) {
	return auth.Caller.Get(ctx).Subject + " noted " + in.Text, nil
}

type Question struct {
	Prompt       string `json:"prompt" validate:"required"`
	Conversation string `json:"conversation"`
}

func (n *Notes) Ask(ctx context.Context, in Question) (string, error) {
	result, err := n.agent.Run(ctx, ai.Run{Prompt: in.Prompt, Conversation: in.Conversation})
	return result.Text, err
}

func (n *Notes) Stream(_ context.Context, in Question) (sse.Stream[ai.Event], error) {
	return sse.Stream[ai.Event]{Run: func(ctx context.Context, send func(sse.Event[ai.Event]) error) error {
		_, err := n.agent.Run(ctx, ai.Run{Prompt: in.Prompt, OnEvent: func(e ai.Event) {
			_ = send(sse.Event[ai.Event]{Data: e}) // if the caller has gone, ctx ends the run
		}})
		return err
	}}, nil
}

// notesDemo boots an app. Post prints the answer to a request from ada, who may write, or bob.
func notesDemo(agent *ai.Agent) (post func(user, path, body string), stop func()) {
	module := kick.Module{
		Providers:   []di.Provider{di.Value(auth.Tokens(people))},
		Global:      []routing.Option{auth.Guard()},
		Controllers: []kick.Mount{kick.Controller("/", NewNotes)},
	}
	app, err := kick.Config{NoRequestLog: true}.Bootstrap([]kick.Module{module}, agent)
	if err != nil {
		log.Fatal(err)
	}
	post = func(user, path, body string) {
		req, _ := http.NewRequestWithContext(context.Background(), http.MethodPost, "/api/v1"+path, strings.NewReader(body))
		req.Header = http.Header{"Authorization": {"Bearer " + user}, "Content-Type": {"application/json"}}
		res, err := app.Fetch(req)
		if err != nil {
			log.Fatal(err)
		}
		defer res.Body.Close()
		_, _ = io.Copy(os.Stdout, res.Body)
		fmt.Println()
	}
	return post, func() { _ = app.Shutdown(context.Background()) }
}

func Example() {
	model := aitest.Script(
		aitest.Call("add_note", Note{Text: "tea"}), aitest.Echo,
		aitest.Call("add_note", Note{Text: "rum"}), aitest.Echo,
	)
	agent := ai.Adapter(ai.Options{Provider: model, Instructions: "You keep the user's notes."})

	post, stop := notesDemo(agent)
	defer stop()
	post("ada", "/ask", `{"prompt":"Note tea."}`)
	post("bob", "/ask", `{"prompt":"Note rum."}`)
	// Output:
	// ada noted tea
	// {"title":"Forbidden","status":403,"detail":"this route needs the scopes: write","code":"insufficient_scope"}
}

func ExampleEvent() {
	model := aitest.Script(aitest.Call("add_note", Note{Text: "tea"}), aitest.Say("All done."))
	post, stop := notesDemo(ai.Adapter(ai.Options{Provider: model}))
	defer stop()
	post("ada", "/stream", `{"prompt":"Note tea."}`)
	// Output:
	// data: {"call":{"id":"call_1_1","name":"add_note","arguments":"{\"text\":\"tea\"}"}}
	//
	// data: {"result":{"callId":"call_1_1","name":"add_note","text":"ada noted tea"}}
	//
	// data: {"text":"All "}
	//
	// data: {"text":"done."}
}

func ExampleApprover() {
	model := aitest.Script(aitest.Call("add_note", Note{Text: "tea"}), aitest.Echo)
	agent := ai.Adapter(ai.Options{
		Provider: model,
		Approve: func(ctx context.Context, tool ai.ToolDefinition, call ai.ToolCall) (bool, error) {
			fmt.Println(auth.Caller.Get(ctx).Subject, "is asked about", tool.Route, call.Arguments)
			return false, nil
		},
	})
	post, stop := notesDemo(agent)
	defer stop()
	post("ada", "/ask", `{"prompt":"Note tea."}`)
	// Output:
	// ada is asked about POST /api/v1/notes {"text":"tea"}
	// {"error":{"code":"not_approved","message":"this call was not approved, so nothing was done; do not try it again unless the user asks"}}
}

func ExampleAgent_Ask() {
	agent := ai.Adapter(ai.Options{Provider: aitest.Script(aitest.Say(`{"urgency":9}`), aitest.Say(`{"urgency":5}`))})
	_, stop := notesDemo(agent)
	defer stop()
	ctx := context.Background()

	type Triage struct {
		Urgency int `json:"urgency" validate:"required,min=1,max=5"`
	}
	triage, result, err := agent.Ask[Triage](ctx, ai.Run{Prompt: "The roof is on fire."})
	fmt.Println(triage.Urgency, result.Steps, err)
	// Output: 5 2 <nil>
}

func ExampleMemory() {
	first := func(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
		return aitest.Say("You began with: "+req.Messages[0].Text)(ctx, req)
	}
	post, stop := notesDemo(ai.Adapter(ai.Options{Provider: aitest.Script(first, first, first)}))
	defer stop()
	post("ada", "/ask", `{"prompt":"One","conversation":"home"}`)
	post("ada", "/ask", `{"prompt":"Two","conversation":"home"}`)
	post("bob", "/ask", `{"prompt":"Three","conversation":"home"}`)
	// Output:
	// You began with: One
	// You began with: One
	// You began with: Three
}
