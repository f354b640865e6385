package anthropic_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/anthropic"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func event(kind, members string) string {
	return "event: " + kind + "\ndata: " + strings.TrimSuffix(`{"type":"`+kind+`",`+members, ",") + "}"
}

var begin = event("message_start", `"message":{"id":"msg_1","type":"message","role":"assistant","model":"test-model","content":[],"stop_reason":null,`+
	`"usage":{"input_tokens":4,"cache_creation_input_tokens":6,"cache_read_input_tokens":20,"output_tokens":1}}`)

// block returns the events of a content block, given the members of its start and its deltas.
func block(index int, start string, deltas ...string) []string {
	events := []string{event("content_block_start", fmt.Sprintf(`"index":%d,"content_block":{%s}`, index, start))}
	for _, delta := range deltas {
		events = append(events, event("content_block_delta", fmt.Sprintf(`"index":%d,"delta":{%s}`, index, delta)))
	}
	return append(events, event("content_block_stop", fmt.Sprintf(`"index":%d`, index)))
}

func text(index int, pieces ...string) []string {
	var deltas []string
	for _, piece := range pieces {
		deltas = append(deltas, `"type":"text_delta","text":`+wire.Quote(piece))
	}
	return block(index, `"type":"text","text":""`, deltas...)
}

func use(index int, call ai.ToolCall) []string {
	deltas := []string{`"type":"input_json_delta","partial_json":""`}
	for piece := range slices.Chunk([]byte(call.Arguments), 9) {
		deltas = append(deltas, `"type":"input_json_delta","partial_json":`+wire.Quote(string(piece)))
	}
	return block(index, fmt.Sprintf(`"type":"tool_use","id":%q,"name":%q,"input":{}`, call.ID, call.Name), deltas...)
}

// message returns a whole stream. More members of the last delta can follow the reason.
func message(reason string, blocks ...[]string) []string {
	reason, more, _ := strings.Cut(reason, " ")
	return slices.Concat([]string{begin}, slices.Concat(blocks...), []string{
		event("message_delta", `"delta":{"stop_reason":"`+reason+`","stop_sequence":null`+more+`},"usage":{"output_tokens":7}`),
		event("message_stop", ""),
	})
}

func answer(pieces ...string) []string {
	events := message("end_turn", text(0, pieces...))
	return slices.Replace(events, 0, 2, events[0]+"\n\n"+event("ping", "")+"\n\n"+events[1]) // all that comes before the text
}

func calls(all ...ai.ToolCall) []string {
	var blocks [][]string
	for i, call := range all {
		blocks = append(blocks, use(i, call))
	}
	return message("tool_use", blocks...)
}

var format = wire.Format{
	Name: "anthropic",
	New: func(s service.Settings) (ai.Provider, error) {
		return anthropic.New(anthropic.Options{
			Model: s.Model, BaseURL: s.BaseURL, APIKey: s.APIKey, MaxRetries: s.MaxRetries, Timeout: s.Timeout, Extra: s.Extra,
			Header: s.Header, Client: s.Client,
		})
	},
	Answer: answer, Calls: calls,
	Failure: func(message string) string {
		return `{"type":"error","error":{"type":"api_error","message":` + wire.Quote(message) + `}}`
	},
	Overloaded: func(message string) string {
		return event("error", `"error":{"type":"overloaded_error","message":`+wire.Quote(message)+`}`)
	},
}

// start returns a provider whose server sends each of the streams in turn.
func start(t *testing.T, o anthropic.Options, streams ...[]string) (*anthropic.Provider, *wire.Server) {
	t.Helper()
	var steps []http.HandlerFunc
	for _, events := range streams {
		steps = append(steps, wire.Stream(events...))
	}
	server := wire.Serve(t, steps...)
	o.Model, o.BaseURL, o.Client = "test-model", server.URL, server.Client
	p, err := anthropic.New(o)
	if err != nil {
		t.Fatal(err)
	}
	return p, server
}
