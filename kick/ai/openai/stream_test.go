package openai_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
	"github.com/kickgo/kickgo/kick/ai/openai"
)

func TestAStreamBecomesAReply(t *testing.T) {
	t.Parallel()
	counted := ai.Usage{InputTokens: 30, CachedTokens: 20, OutputTokens: 7}
	two := []ai.ToolCall{{ID: "a", Name: "get", Arguments: `{"id":9007199254740993,"price":1.10}`}, {ID: "b", Name: "put", Arguments: `{"text":"a \"b\" c"}`}}
	for name, c := range map[string]struct {
		events []string
		text   string
		calls  []ai.ToolCall
		stop   ai.StopReason
		usage  ai.Usage
	}{
		"text":               {answer("Grü", "ße ", "\n"), "Grüße \n", nil, ai.StopDone, counted},
		"interleaved calls":  {calls(two...), "", two, ai.StopCalls, counted},
		"a refusal":          {[]string{delta(`"refusal":"I will "`), delta(`"refusal":"not."`), finish("stop"), usage, done}, "I will not.", nil, ai.StopRefusal, counted},
		"a filter":           {[]string{delta(`"content":"It"`), finish("content_filter"), usage, done}, "It", nil, ai.StopRefusal, counted},
		"text is cut off":    {[]string{delta(`"content":"It"`), finish("length"), usage, done}, "It", nil, ai.StopCutOff, counted},
		"a call is cut off":  {[]string{piece(`"index":0,"id":"a","function":{"name":"get","arguments":"{"}`), finish("length"), done}, "", []ai.ToolCall{{ID: "a", Name: "get", Arguments: "{"}}, ai.StopCutOff, ai.Usage{}},
		"no usage, no DONE":  {[]string{delta(`"content":"Hi"`), finish("eos")}, "Hi", nil, ai.StopDone, ai.Usage{}},
		"comments and nulls": {[]string{": keep-alive", `data: {"choices":null,"error":null}`, `data: {"choices":[{"delta":{"content":"Hi","tool_calls":null},"finish_reason":"stop"}]}`}, "Hi", nil, ai.StopDone, ai.Usage{}},
		"a stop after a cut-off": {
			[]string{piece(`"index":0,"id":"a","function":{"name":"wipe"}`), finish("length"), finish("stop"), done},
			"", []ai.ToolCall{{ID: "a", Name: "wipe"}}, ai.StopCutOff, ai.Usage{},
		},
		"usage more than once": {
			[]string{`data: {"choices":[{"delta":{"content":"Hi"}}],"usage":{"prompt_tokens":30,"completion_tokens":1}}`, finish("stop"), usage, delta(""), done},
			"Hi", nil, ai.StopDone, counted,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, _ := start(t, openai.Options{}, c.events)
			expect.DeepEqual(t, *wire.Succeeds(t, p, wire.Hello()), ai.Reply{Message: ai.Message{Role: ai.RoleAssistant, Text: c.text, Calls: c.calls}, Stop: c.stop, Usage: c.usage})
		})
	}
}

func TestCallsAreToldApartWhateverAServerLeavesOut(t *testing.T) {
	t.Parallel()
	const one, two = `"function":{"name":"get","arguments":"{\"n\":1}"}`, `"function":{"name":"get","arguments":"{\"n\":2}"}`
	const open, rest = `"function":{"name":"get","arguments":"{\"n\":"}`, `"function":{"arguments":"1}"}`
	for name, c := range map[string]struct {
		pieces []string
		want   string // a made-up id is "?"
	}{
		"no ids":               {[]string{`"index":0,` + one, `"index":1,` + two}, `? get {"n":1}; ? get {"n":2}; `},
		"one id for all":       {[]string{`"index":0,"id":"a",` + one, `"index":1,"id":"a",` + two}, `a get {"n":1}; ? get {"n":2}; `},
		"always index 0":       {[]string{`"index":0,"id":"a",` + one, `"index":0,"id":"b",` + two}, `a get {"n":1}; b get {"n":2}; `},
		"no index":             {[]string{`"id":"a",` + open, `"id":"b",` + two, `"id":"a",` + rest}, `a get {"n":1}; b get {"n":2}; `},
		"no index and no ids":  {[]string{open, rest, two}, `? get {"n":1}; ? get {"n":2}; `},
		"no arguments":         {[]string{`"function":{"name":"a"}`, `"function":{"name":"b"}`}, `? a ; ? b ; `},
		"an index from 1":      {[]string{`"index":1,"id":"a",` + open, `"index":1,` + rest}, `a get {"n":1}; `},
		"id and name repeated": {[]string{`"index":0,"id":"a",` + open, `"index":0,"id":"a","function":{"name":"get","arguments":"{}}"}`}, `a get {"n":{}}; `},
		"an id for each piece": {[]string{`"index":0,"id":"a",` + open, `"index":0,"id":"b",` + rest}, `a get {"n":1}; `},
		"a name in pieces":     {[]string{`"index":0,"id":"a","function":{"name":"for"}`, `"index":0,` + one}, `a forget {"n":1}; `},
		"an object":            {[]string{`"index":0,"id":"a","function":{"name":"get","arguments":{"n":9007199254740993}}`}, `a get {"n":9007199254740993}; `},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var events []string
			for _, members := range c.pieces {
				events = append(events, piece(members))
			}
			p, _ := start(t, openai.Options{}, append(events, finish("stop"), done))
			reply := wire.Succeeds(t, p, wire.Hello())
			got, ids := "", map[string]bool{}
			for _, call := range reply.Message.Calls {
				ids[call.ID] = true
				if strings.HasPrefix(call.ID, "call_") {
					call.ID = "?"
				}
				got += cmp.Or(call.ID, "none") + " " + call.Name + " " + call.Arguments + "; "
			}
			expect.DeepEqual(t, []any{got, len(ids), reply.Stop}, []any{c.want, len(reply.Message.Calls), ai.StopCalls})
		})
	}
}

func TestAReplyThatIsNotSaidToBeWholeIsAnError(t *testing.T) {
	t.Parallel()
	for want, last := range map[string]string{
		"broke off":         ": nothing",
		`"abort"`:           finish("abort"),
		"out of memory":     `data: {"error":"out of memory"}`,
		"upstream has left": `data: {"error":{"code":502,"message":"upstream has left"},"choices":[{"delta":{},"finish_reason":"stop"}]}`,
	} {
		p, _ := start(t, openai.Options{MaxRetries: -1}, []string{delta(`"content":"It"`), last, done})
		expect.Contains(t, wire.Fails(t, p, wire.Hello()).Error(), want)
	}
}
