package wiretest

import (
	"context"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

const bigID = 9007199254740993 // which a float64 cannot hold

var twoCalls = []ai.ToolCall{
	{ID: "call_a", Name: "get_order", Arguments: `{"id":9007199254740993}`},
	{ID: "call_b", Name: "get_order", Arguments: `{"id":2}`},
}

type orders struct{}

type orderID struct {
	ID int64 `path:"id"`
}

func (orders) Routes() []routing.Route {
	get := func(_ context.Context, in orderID) (string, error) {
		if in.ID != bigID {
			return "", problem.New(http.StatusNotFound, "order %d is lost", in.ID)
		}
		return "order " + strconv.FormatInt(in.ID, 10) + " has shipped", nil
	}
	return []routing.Route{routing.Get("/:id", get, ai.Tool{Name: "get_order", Description: "Find an order."})}
}

// Agent runs the whole loop in a real app: two calls at once, of which one fails, a rate
// limit, an answer that breaks a rule, and its correction.
func (f Format) Agent(t *testing.T) {
	p, server := f.Start(t, service.Settings{},
		Stream(f.Calls(twoCalls...)...),
		f.busy(http.StatusTooManyRequests),
		Stream(f.Answer(`{"shipped":0}`)...),
		Stream(f.Answer(`{"shipped":900719925`, `4740993}`)...))
	agent := ai.Adapter(ai.Options{Provider: p, Instructions: "Help with orders."})
	module := kick.Module{Name: "orders", Controllers: []kick.Mount{kick.Controller("/orders", func() orders { return orders{} })}}
	app, err := kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap([]kick.Module{module}, agent)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { expect.DeepEqual(t, app.Shutdown(t.Context()), nil) }()

	type report struct {
		Shipped int64 `json:"shipped" validate:"required,min=1"`
	}
	var heard strings.Builder
	answer, result, err := agent.Ask[report](t.Context(), ai.Run{Prompt: "Which has shipped?", OnEvent: func(e ai.Event) { heard.WriteString(e.Text) }})
	if err != nil {
		t.Fatal(err)
	}
	expect.DeepEqual(t, answer, report{bigID})
	expect.DeepEqual(t, result.Usage, ai.Usage{InputTokens: 90, CachedTokens: 60, OutputTokens: 21})
	expect.DeepEqual(t, heard.String(), `{"shipped":0}{"shipped":9007199254740993}`)

	sent := server.Requests()
	expect.Contains(t, sent[0].Body, "Help with orders.", "Which has shipped?", "get_order", "Find an order.", `"json_schema"`, `"shipped"`)
	expect.Contains(t, sent[2].Member("messages"), "order 9007199254740993 has shipped", "order 2 is lost")
	expect.DeepEqual(t, []int{strings.Count(sent[2].Body, `"call_a"`), strings.Count(sent[2].Body, `"call_b"`)}, []int{2, 2}) // a call and its result
	expect.Contains(t, sent[3].Member("messages"), `{\"shipped\":0}`, "at least 1")
}
