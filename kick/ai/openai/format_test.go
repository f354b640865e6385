package openai_test

import (
	"fmt"
	"net/http"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
	"github.com/kickgo/kickgo/kick/ai/openai"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	head  = `data: {"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"test-model",`
	usage = head + `"choices":[],"usage":{"prompt_tokens":30,"completion_tokens":7,"total_tokens":37,"prompt_tokens_details":{"cached_tokens":20}}}`
	done  = "data: [DONE]"
)

func delta(members string) string {
	return head + `"choices":[{"index":0,"delta":{` + members + `},"finish_reason":null}],"usage":null}`
}

func finish(reason string) string {
	return head + `"choices":[{"index":0,"delta":{},"finish_reason":"` + reason + `"}],"usage":null}`
}

func piece(members string) string { return delta(`"tool_calls":[{` + members + `}]`) }

func answer(pieces ...string) []string {
	events := []string{delta(`"role":"assistant","content":"","refusal":null`)}
	for _, text := range pieces {
		events = append(events, delta(`"content":`+wire.Quote(text)))
	}
	return append(events, finish("stop"), usage, done)
}

// calls interleaves the calls' arguments, a few bytes at a time.
func calls(all ...ai.ToolCall) []string {
	events, longest := []string{delta(`"role":"assistant","content":null`)}, 0
	for i, call := range all {
		events = append(events, piece(fmt.Sprintf(`"index":%d,"id":%q,"type":"function","function":{"name":%q,"arguments":""}`, i, call.ID, call.Name)))
		longest = max(longest, len(call.Arguments))
	}
	for at := 0; at < longest; at += 9 {
		for i, call := range all {
			if rest := call.Arguments[min(at, len(call.Arguments)):]; rest != "" {
				events = append(events, piece(fmt.Sprintf(`"index":%d,"function":{"arguments":%q}`, i, rest[:min(9, len(rest))])))
			}
		}
	}
	return append(events, finish("tool_calls"), usage, done)
}

func failure(message string) string {
	return `{"error":{"message":` + wire.Quote(message) + `,"type":"server_error","param":null,"code":null}}`
}

var format = wire.Format{
	Name: "openai",
	New: func(s service.Settings) (ai.Provider, error) {
		return openai.New(openai.Options{
			Model: s.Model, BaseURL: s.BaseURL, APIKey: s.APIKey, MaxRetries: s.MaxRetries, Timeout: s.Timeout, Extra: s.Extra,
			Header: s.Header, Client: s.Client,
		})
	},
	Answer: answer, Calls: calls, Tail: 2, Failure: failure,
	Overloaded: func(message string) string { return "data: " + failure(message) },
}

// start returns a provider whose server sends each of the streams in turn.
func start(t *testing.T, o openai.Options, streams ...[]string) (*openai.Provider, *wire.Server) {
	t.Helper()
	var steps []http.HandlerFunc
	for _, events := range streams {
		steps = append(steps, wire.Stream(events...))
	}
	server := wire.Serve(t, steps...)
	o.Model, o.BaseURL, o.Client = "test-model", server.URL+"/v1", server.Client
	p, err := openai.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return p, server
}
