package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type personForm struct {
	Name string `json:"name" validate:"required,excludes=!"`
}

func greetByName[In any](ctx context.Context, _ In) (string, error) {
	who, err := mcp.Elicit[personForm](ctx, "name", "Who?")
	return "Hello, " + who.Name, err
}

// answeringInTurn gives each answer in turn and then keeps to the last. It notes the messages in asked.
func answeringInTurn(asked *[]string, answers ...any) kicktest.ClientOption {
	return kicktest.Answering(func(message string) (any, error) {
		if asked != nil {
			*asked = append(*asked, message)
		}
		answer := answers[0]
		if len(answers) > 1 {
			answers = answers[1:]
		}
		err, _ := answer.(error)
		return answer, err
	})
}

var adaAnswer = jsonObject{"name": "Ada"}

func answeringByHand(o *sdk.ClientOptions) {
	answeringInTurn(nil, adaAnswer)(o)
	o.MultiRoundTrip = &sdk.MultiRoundTripOptions{Disabled: true}
}

// sendRound sends one round of a call, and accepts the question "name" as Ada.
func sendRound(t *testing.T, app *kicktest.App, tool, arguments, state string) (*sdk.CallToolResult, error) {
	return app.MCP(kicktest.Modern, answeringByHand).SDK.CallTool(t.Context(), &sdk.CallToolParams{
		Name: tool, Arguments: json.RawMessage(arguments), RequestState: state,
		InputResponses: sdk.InputResponseMap{"name": &sdk.ElicitResult{Action: "accept", Content: adaAnswer}},
	})
}

func firstRound(t *testing.T, app *kicktest.App, tool, arguments string) (state string) {
	t.Helper()
	result, err := sendRound(t, app, tool, arguments, "")
	if err != nil || !result.NeedsInput() { // since an answer without state is not taken
		t.Fatalf("%s, %v", jsonOf(result), err)
	}
	return result.RequestState
}

// nextRound returns the next round's result as JSON, or its refusal.
func nextRound(t *testing.T, app *kicktest.App, tool, arguments, state string) string {
	result, err := sendRound(t, app, tool, arguments, state)
	if err != nil {
		return refusalOf(nil, err)
	}
	return jsonOf(result)
}

func TestEverySortOfHandlerCanAsk(t *testing.T) {
	t.Parallel()
	app, server := bootPlain(t, mcp.Options{}, routing.Get("/hi", greetByName[routing.None], toolNamed("route"), mcp.Resource{URI: "r://hi"}))
	provideTools(t, server, mcp.NewTool(toolNamed("custom"), greetByName[routing.None]))
	providePrompts(t, server, mcp.NewPrompt(mcp.Prompt{Name: "p"}, func(ctx context.Context, in byID) ([]mcp.Message, error) {
		greeting, err := greetByName(ctx, in)
		return userSays(greeting), err
	}))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era, answeringInTurn(nil, adaAnswer))
		for _, got := range []string{s.Do("route", nil).Text, s.Do("custom", nil).Text, s.Read("r://hi"), getPrompt(t, s, "p", map[string]string{"id": "1"})} {
			expect.Contains(t, got, "Hello, Ada")
		}
	})
}

func TestAFormComesFromItsAnswersTags(t *testing.T) {
	t.Parallel()
	type order struct {
		Size   string   `json:"size" validate:"required,oneof=s m" doc:"How big"`
		Count  int      `json:"count" default:"2" validate:"min=1,max=9"`
		Email  *string  `json:"email" validate:"omitnil,email"`
		Extras []string `json:"extras" validate:"dive,oneof=a b"`
	}
	app, _ := bootPlain(t, mcp.Options{},
		routing.Post("/order", func(ctx context.Context, _ routing.None) (order, error) { return mcp.Elicit[order](ctx, "o", "What?") }, toolNamed("order")),
		routing.Post("/sure", func(ctx context.Context, _ routing.None) (struct{}, error) {
			return mcp.Elicit[struct{}](ctx, "s", "Sure?")
		}, toolNamed("sure")),
		routing.Post("/nested", func(ctx context.Context, _ routing.None) (any, error) {
			return mcp.Elicit[struct{ O order }](ctx, "n", "?")
		}, toolNamed("nested")))
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).call("order").text(), `"mode":"form"`, `"size":{"type":"string","description":"How big","enum":["s","m"]},"count":`,
		`"default":2`, `"maximum":9`, `"format":"email"`, `"items":{"type":"string","enum":["a","b"]}`, `"required":["size"]`)
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).call("sure").text(), `"properties":{}`)
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		s := app.In(t).MCP(era, answeringInTurn(nil, jsonObject{"size": "m", "extras": []string{"b"}}, nil))
		expect.Equal(t, s.Do("order", nil).Text, `{"size":"m","count":2,"email":null,"extras":["b"]}`)
		expect.Equal(t, s.Do("sure", nil), kicktest.Result{Text: "{}"})
		expect.Contains(t, s.Do("nested", nil).Text, `"status":500`)
	})
}

func TestARawSchemaIsShownAndHeldTo(t *testing.T) {
	t.Parallel()
	schema := json.RawMessage("{\"type\": \"object\",\n\"properties\": {\"name\": {\"type\": \"string\", \"maxLength\": 3}}}")
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/raw", func(ctx context.Context, _ routing.None) (string, error) {
		mcp.Progress(ctx, 1, 2, "") // so that the question travels as an event, which has one line
		answer, err := mcp.ElicitSchema(ctx, "name", "Who?", schema)
		return string(answer), err
	}, toolNamed("raw")))
	long := `"name":"raw","requestState":` + jsonOf(firstRound(t, app, "raw", "{}")) + `,"inputResponses":{"name":{"action":"accept","content":{"name":"Adaline"}}}`
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).send("tools/call", long).text(), "input_required", "was not accepted")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		result, err := app.In(t).MCP(era, answeringInTurn(nil, adaAnswer)).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "raw", Meta: sdk.Meta{"progressToken": 1}})
		expect.Contains(t, fmt.Sprint(jsonOf(result), err), `{\"name\":\"Ada\"}`)
	})
}

func TestManyRoundsKeepEarlierAnswersAndOneOperationID(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		ids := map[string]int{}
		app, _ := bootPlain(t, mcp.Options{}, routing.Post("/many", func(ctx context.Context, _ routing.None) (names string, _ error) {
			id, _ := mcp.OperationID(ctx)
			ids[id]++
			for i := range 12 {
				who, err := mcp.Elicit[personForm](ctx, fmt.Sprint(i), "Who?")
				if names += who.Name[:min(1, len(who.Name))]; err != nil {
					return "", err
				}
			}
			return names, nil
		}, toolNamed("many")))
		s := app.MCP(era, answeringByHand)
		for range 2 {
			params := &sdk.CallToolParams{Name: "many"}
			result, err := s.SDK.CallTool(t.Context(), params)
			for err == nil && result.NeedsInput() {
				params.RequestState, params.InputResponses = result.RequestState, sdk.InputResponseMap{}
				for key := range result.InputRequests {
					params.InputResponses[key] = &sdk.ElicitResult{Action: "accept", Content: adaAnswer}
				}
				result, err = s.SDK.CallTool(t.Context(), params)
			}
			expect.Contains(t, fmt.Sprint(jsonOf(result), err), `"AAAAAAAAAAAA"`)
		}
		expect.Equal(t, len(ids), 2)
		for _, runs := range ids {
			expect.Equal(t, runs, 13)
		}
	})
}

func TestSeveralInputsGoOutInOneRound(t *testing.T) {
	t.Parallel()
	var runs atomic.Int32
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/all", func(ctx context.Context, in routing.None) (string, error) {
		runs.Add(1)
		greeting, noName := greetByName(ctx, in)
		reply, noReply := mcp.RequestInput(ctx, "reply", mcp.MethodSample, json.RawMessage(`{"messages":[],"maxTokens":1}`))
		roots, noRoots := mcp.RequestInput(ctx, "roots", mcp.MethodRoots, nil)
		return fmt.Sprintf("%s %s %s %v", greeting, reply, roots, mcp.CapabilitiesOf(ctx)), errors.Join(noName, noReply, noRoots)
	}, toolNamed("all")))
	//nolint:staticcheck // sampling is deprecated, and still in use
	model := func(o *sdk.ClientOptions) {
		o.CreateMessageHandler = func(context.Context, *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
			return &sdk.CreateMessageResult{Role: "assistant", Model: "fake", Content: &sdk.TextContent{Text: "Paris"}}, nil
		}
	}
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
		expect.Contains(t, app.MCP(era, answeringInTurn(nil, adaAnswer), model).Do("all", nil).Text, "Hello, Ada", "Paris", `"roots":[]`, "{true true true}")
		expect.Equal(t, runs.Swap(0), 2)
	}
	expect.Contains(t, rawClientOf(t, app, kicktest.Modern).call("all").text(), "-32021", `"requiredCapabilities":{"roots":{},"sampling":{}}`)
	app.Do(http.MethodPost, "/api/v1/all", nil).Problem(http.StatusPreconditionRequired)
}

func TestDeclineCancelAndABadAnswerAreNotAYes(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/hi", greetByName[routing.None], toolNamed("hi")))
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		var asked []string
		s := app.In(t).MCP(era, answeringInTurn(&asked, mcp.ErrDeclined, mcp.ErrCancelled, jsonObject{"name": "Ada!"}, adaAnswer))
		expect.Equal(t, s.Do("hi", nil), kicktest.Result{Text: `{"error":{"code":"declined","message":"the user declined"}}`, IsError: true})
		expect.Contains(t, s.Do("hi", nil).Text, `"cancelled"`)
		expect.Equal(t, s.Do("hi", nil).Text, "Hello, Ada")
		expect.Contains(t, asked[len(asked)-1], "Who?", "was not accepted", "name")
	})
}

func TestQuestionsThatCouldNeverEndDo(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/hi", greetByName[routing.None], toolNamed("hi")),
		routing.Post("/reuse", func(ctx context.Context, in routing.None) (any, error) {
			if _, err := greetByName(ctx, in); err != nil {
				return nil, err
			}
			return mcp.Elicit[personForm](ctx, "name", "And who else?")
		}, toolNamed("reuse")))
	expect.Contains(t, app.MCP(kicktest.Legacy, answeringInTurn(nil, jsonObject{"name": "Ada!"})).Do("hi", nil).Text, "no_answer", "10 times")
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		expect.Contains(t, app.In(t).MCP(era, answeringInTurn(nil, adaAnswer)).Do("reuse", nil).Text, `"status":500`)
	})
}

func TestAChangedQuestionIsPutAgain(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		runs := 0
		app, _ := bootPlain(t, mcp.Options{}, routing.Post("/purge", func(ctx context.Context, _ routing.None) (string, error) {
			runs++
			message, schema := "Delete 3?", `{"type":"object","properties":{}}`
			if runs > 1 {
				message = "Delete 300?"
			}
			if runs > 2 {
				schema = `{"type":"object","properties":{"why":{"type":"string"}}}`
			}
			_, err := mcp.ElicitSchema(ctx, "sure", message, json.RawMessage(schema))
			return "deleted", err
		}, toolNamed("purge")))
		var asked []string
		expect.Equal(t, app.MCP(era, answeringInTurn(&asked, jsonObject{})).Do("purge", nil).Text, "deleted")
		expect.Equal(t, strings.Join(asked, " "), "Delete 3? Delete 300? Delete 300?")
	})
}

func TestStateHoldsOnlyForTheCallThatItCameFrom(t *testing.T) {
	t.Parallel()
	type pair struct {
		A int64 `json:"a"`
		B int64 `json:"b"`
	}
	const arguments, refused = `{"a":9007199254740993,"b":2}`, "-32602 the request state is not valid"
	for _, gate := range []*mcp.Auth{{}, nil} {
		boot := func(key string) *kicktest.App {
			app, _ := bootPlain(t, mcp.Options{Auth: gate, RequestStateKey: []byte(strings.Repeat(key, 32))},
				routing.Post("/hi", greetByName[pair], toolNamed("hi")), routing.Post("/other", greetByName[pair], toolNamed("other")))
			return app.As("ada")
		}
		ada := boot("k")
		state := firstRound(t, ada, "hi", arguments)
		expect.Contains(t, nextRound(t, ada, "hi", `{"b":2, "a":9007199254740993}`, state), "Hello, Ada")
		expect.Contains(t, nextRound(t, boot("k"), "hi", arguments, state), "Hello, Ada")
		if gate != nil { // which knows the subject, whatever the token
			expect.Contains(t, nextRound(t, ada.As("ada-again"), "hi", arguments, state), "Hello, Ada")
		}
		expect.Contains(t, nextRound(t, boot("j"), "hi", arguments, state), refused)
		expect.Contains(t, nextRound(t, ada.As("bob"), "hi", arguments, state), refused)
		expect.Contains(t, nextRound(t, ada.WithHost("other.test"), "hi", arguments, state), refused)
		expect.Contains(t, nextRound(t, ada, "other", arguments, state), refused)
		expect.Contains(t, nextRound(t, ada, "hi", `{"a":9007199254740992,"b":2}`, state), refused)
		for _, tampered := range []string{"x" + state[1:], state[:len(state)-1], state + "A", "."} {
			expect.Contains(t, nextRound(t, ada, "hi", arguments, tampered), refused)
		}
	}
}

func TestAReplayHasTheSameOperationID(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/pay", func(ctx context.Context, in routing.None) (string, error) {
		_, _ = greetByName(ctx, in) // an open question stops the call even so
		return mcp.OperationID(ctx)
	}, toolNamed("pay")))
	state := firstRound(t, app, "pay", "{}")
	first := nextRound(t, app, "pay", "{}", state)
	expect.Equal(t, nextRound(t, app, "pay", "{}", state), first)
	expect.Lacks(t, nextRound(t, app, "pay", "{}", firstRound(t, app, "pay", "{}")), first)
}

func TestAQuestionWaitsOnlyForQuestionTimeout(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app, _ := bootPlain(t, mcp.Options{QuestionTimeout: time.Minute, ToolTimeout: time.Second}, routing.Post("/hi", greetByName[routing.None], toolNamed("hi")))
		for wait, want := range map[time.Duration][2]string{59 * time.Second: {"Hello, Ada", "Hello, Ada"}, 61 * time.Second: {"has expired", "none came within 1m0s"}} {
			state := firstRound(t, app, "hi", "{}")
			time.Sleep(wait)
			expect.Contains(t, nextRound(t, app, "hi", "{}", state), want[0])
			slow := kicktest.Answering(func(string) (any, error) { time.Sleep(wait); return adaAnswer, nil })
			expect.Contains(t, app.MCP(kicktest.Legacy, slow).Do("hi", nil).Text, want[1])
			settle()
		}
	})
}

func TestAClientThatCannotBeAskedIsToldSo(t *testing.T) {
	t.Parallel()
	for _, stateless := range []bool{false, true} {
		app, _ := bootPlain(t, mcp.Options{Stateless: stateless}, routing.Post("/hi", greetByName[routing.None], toolNamed("hi")))
		expect.Contains(t, refusalOf(app.MCP(kicktest.Modern).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "hi"})), "-32021", "elicitation")
		expect.Contains(t, app.MCP(kicktest.Legacy).Do("hi", nil).Text, "cannot_ask")
		expect.Equal(t, app.MCP(kicktest.Modern, answeringInTurn(nil, adaAnswer)).Do("hi", nil).Text, "Hello, Ada")
		expect.Equal(t, app.MCP(kicktest.Legacy, answeringInTurn(nil, adaAnswer)).Do("hi", nil).IsError, stateless)
	}
}

func TestAnOpenQuestionRollsBack(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		var committed []bool
		transaction := routing.Contribute(routing.NewKey[int]("tx"), func(context.Context, routing.None) (int, error) { return 0, nil }).
			Finish(func(_ context.Context, _ int, outcome error) error {
				committed = append(committed, outcome == nil)
				return nil
			})
		app, _ := bootPlain(t, mcp.Options{}, routing.Post("/hi", func(ctx context.Context, in routing.None) (string, error) {
			greeting, _ := greetByName(ctx, in) // even if the handler drops the error
			return greeting, nil
		}, transaction, toolNamed("hi")))
		app.Do(http.MethodPost, "/api/v1/hi", nil).Problem(http.StatusPreconditionRequired)
		expect.Equal(t, app.MCP(era, answeringInTurn(nil, adaAnswer)).Do("hi", nil).Text, "Hello, Ada")
		expect.Equal(t, fmt.Sprint(committed), "[false false true]")
	})
}

func TestPlainHTTPCallersAnswerAfter428(t *testing.T) {
	t.Parallel()
	type in struct {
		ID   string `path:"id"`
		Note string `json:"note"`
	}
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/hi/:id", greetByName[in]))
	const path, body = "/api/v1/hi/1", `{"note":"a"}`
	first := app.As("ada").Do(http.MethodPost, path, body)
	state, _ := first.Problem(http.StatusPreconditionRequired).Extensions["state"].(string)
	expect.Contains(t, first.Header.Get("Cache-Control")+first.Body, "no-store", `"code":"input_required"`, `"name":{"mode":"form","message":"Who?","requestedSchema":`)

	answering := func(answer string) *kicktest.App {
		return app.As("ada").WithHeader(mcp.StateHeader, state).WithHeader(mcp.AnswersHeader, `{"name":`+answer+`}`)
	}
	ada := answering(`{"action":"accept","content":{"name":"Ad\u00e9"}}`)
	expect.Equal(t, ada.Do(http.MethodPost, path, ` { "note": "a" }`).Body, "Hello, Adé")
	for answer, status := range map[string]int{
		`{"action":"decline"}`: 409, `{"action":"cancel"}`: 409, "{": 400,
		`{"action":"accept"}`: 428, `{"action":"accept","content":{"name":5}}`: 428, `{"action":"accept","content":[]}`: 428, `{"action":"yes"}`: 428, "null": 428, "true": 428,
	} {
		answering(answer).Do(http.MethodPost, path, body).Problem(status)
	}
	ada.WithHeader(mcp.StateHeader, "").Do(http.MethodPost, path, body).Problem(http.StatusPreconditionRequired)
	for _, other := range []*kicktest.Response{
		ada.Do(http.MethodPost, "/api/v1/hi/2", body), ada.Do(http.MethodPost, path+"?all=1", body), ada.Do(http.MethodPost, path, `{"note":"b"}`),
		ada.As("bob").Do(http.MethodPost, path, body), ada.WithHost("other.test").Do(http.MethodPost, path, body),
	} {
		other.Problem(http.StatusBadRequest)
	}
}

func TestPlainHTTPCallersCanOnlyBeAskedForms(t *testing.T) {
	t.Parallel()
	app, _ := bootPlain(t, mcp.Options{}, routing.Post("/roots", func(ctx context.Context, _ routing.None) (json.RawMessage, error) {
		expect.Equal(t, mcp.CapabilitiesOf(ctx), mcp.Capabilities{Elicitation: true})
		return mcp.RequestInput(ctx, "roots", mcp.MethodRoots, nil)
	}))
	app.Do(http.MethodPost, "/api/v1/roots", nil).Problem(http.StatusNotImplemented)
}
