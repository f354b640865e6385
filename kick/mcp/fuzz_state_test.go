package mcp_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// FuzzQuestionState begins a call that asks for a name, as a tool and over plain HTTP, and goes
// on with a change to its state, to its answer or to its arguments. The handler must go on exactly
// when the state is untouched, the arguments mean the same, and the answer is a good yes.
func FuzzQuestionState(f *testing.F) {
	type order struct {
		Item  string `json:"item"`
		Count int64  `json:"count"`
	}
	const begun, accept = `{"item":"a","count":9007199254740993}`, `{"action":"accept","content":{"name":"Ada"}}`
	app := serveTools(f, mcp.Options{}, routing.Post("/hi", greetByName[order], toolNamed("hi")))
	isBegun := func(t *testing.T, arguments string) bool {
		return reflect.DeepEqual(fuzzObject(t, arguments), fuzzObject(t, begun))
	}
	try := func(t *testing.T, edit func(string) string, arguments, answer string) {
		response := fuzzObject(t, answer)
		content, _ := response["content"].(map[string]any)
		name, _ := content["name"].(string)
		isYes := isBegun(t, arguments) && response["action"] == "accept" && name != "" && !strings.Contains(name, "!")

		state := fuzzSend(t, app, "tools/call", `"name":"hi","arguments":`+begun).Result.RequestState
		reply := fuzzSend(t, app, "tools/call", `"name":"hi","arguments":`+arguments+`,"requestState":`+sortedJSON(edit(state))+`,"inputResponses":{"name":`+answer+`}`)
		greeted := len(reply.Result.Content) > 0 && !reply.Result.IsError
		isTidy := len(response) == 2 && len(content) == 1 // go-sdk may refuse other members
		if due := isYes && edit(state) == state; greeted && (!due || reply.Result.Content[0].Text != "Hello, "+name) || due && isTidy && !greeted {
			t.Errorf("%q for %q gives %+v", edit(state), state, reply)
		}

		var asked struct{ State string }
		expect.NoError(t, json.Unmarshal([]byte(app.In(t).Do(http.MethodPost, "/hi", begun).Body), &asked))
		if state = asked.State; !httpguts.ValidHeaderFieldValue(edit(state) + answer) {
			return
		}
		res := app.In(t).WithHeader(mcp.StateHeader, edit(state)).WithHeader(mcp.AnswersHeader, `{"name":`+answer+`}`).Do(http.MethodPost, "/hi", arguments)
		if due := isYes && edit(state) == state; due != (res.Status == http.StatusOK) || due && res.Body != "Hello, "+name || res.Status >= http.StatusInternalServerError {
			t.Errorf("over HTTP, %q for %q gives %d %s", edit(state), state, res.Status, res.Body)
		}
	}
	f.Add(uint8(0), uint8(0), "")
	f.Add(uint8(9), uint8(1), "9007199254740992")
	f.Add(uint8(5), uint8(0), "decline")
	f.Add(uint8(255), uint8(0), "=")

	f.Fuzz(func(t *testing.T, at, cut uint8, text string) {
		try(t, func(state string) string {
			from := min(int(at), len(state))
			return state[:from] + text + state[min(from+int(cut), len(state)):]
		}, begun, accept)
		try(t, strings.Clone, begun, fuzzPut(accept, at, text))
		try(t, strings.Clone, fuzzPut(` { "count": 9007199254740993, "item": "\u0061" }`, at, text), accept)
	})
}
