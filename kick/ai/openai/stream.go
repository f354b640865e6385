package openai

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	sdk "github.com/openai/openai-go/v4"
	"github.com/openai/openai-go/v4/packages/respjson"
	"github.com/openai/openai-go/v4/packages/ssestream"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

// stops has the format's finish reasons, and other servers' names for them. Any other, such as
// "error" or "abort", does not say that the reply is whole.
var stops = map[string]ai.StopReason{
	"stop": ai.StopDone, "tool_calls": ai.StopDone, "function_call": ai.StopDone,
	"eos": ai.StopDone, "eos_token": ai.StopDone, "end_turn": ai.StopDone, "stop_sequence": ai.StopDone,
	"length": ai.StopCutOff, "model_length": ai.StopCutOff, "max_tokens": ai.StopCutOff,
	"content_filter": ai.StopRefusal,
}

// A draft is a reply that is still arriving.
type draft struct {
	attempt   *service.Attempt
	calls     calls
	reasoning strings.Builder
	refused   bool
	finish    string
	usage     ai.Usage
}

func read(stream *ssestream.Stream[sdk.ChatCompletionChunk], attempt *service.Attempt) (*ai.Reply, error) {
	d := draft{attempt: attempt}
	stream = stream.WithEventsMode() // or the SDK takes even "error": null for a failure
	for stream.Next() {
		chunk := stream.Current()
		if sent(chunk.JSON.ExtraFields["error"]) {
			return nil, attempt.Reported(chunk.RawJSON())
		}
		d.add(&chunk)
	}
	if err := stream.Err(); err != nil {
		return nil, fmt.Errorf("reading the stream: %w", err)
	}
	return d.reply()
}

func sent(member respjson.Field) bool {
	return member.Raw() != respjson.Omitted && member.Raw() != respjson.Null
}

func (d *draft) add(chunk *sdk.ChatCompletionChunk) {
	if u := chunk.Usage; u.PromptTokens+u.CompletionTokens > 0 { // a running total, if it comes more than once
		d.usage = ai.Usage{InputTokens: int(u.PromptTokens), CachedTokens: int(u.PromptTokensDetails.CachedTokens), OutputTokens: int(u.CompletionTokens)}
	}
	for _, choice := range chunk.Choices {
		if choice.Index != 0 {
			continue
		}
		d.attempt.Say(choice.Delta.Content + choice.Delta.Refusal)
		d.refused = d.refused || choice.Delta.Refusal != ""
		if d.finish == "" || stops[d.finish] == ai.StopDone { // a closing "stop" does not mend a reply that was cut off
			d.finish = cmp.Or(choice.FinishReason, d.finish)
		}
		for _, piece := range choice.Delta.ToolCalls {
			d.calls.add(piece)
		}
		var reasoning string
		if member := choice.Delta.JSON.ExtraFields["reasoning_content"]; sent(member) && json.Unmarshal([]byte(member.Raw()), &reasoning) == nil {
			d.reasoning.WriteString(reasoning)
		}
	}
}

func (d *draft) reply() (*ai.Reply, error) {
	stop, known := stops[d.finish]
	switch {
	case d.finish == "":
		return nil, d.attempt.Unfinished()
	case !known:
		return nil, fmt.Errorf("the reply ended with the finish_reason %q", d.finish)
	case d.refused:
		stop = ai.StopRefusal
	case stop == ai.StopDone && len(d.calls) > 0: // many servers say "stop" after calls
		stop = ai.StopCalls
	}
	reply := &ai.Reply{Message: ai.Message{Role: ai.RoleAssistant, Text: d.attempt.Text()}, Stop: stop, Usage: d.usage}
	kept := thoughts{Reasoning: d.reasoning.String()}
	reply.Message.Calls, kept.Calls = d.calls.finish()
	var err error
	if len(d.calls) > 0 && (kept.Reasoning != "" || len(kept.Calls) > 0) {
		reply.Message.Opaque, err = service.Seal(name, kept)
	}
	return reply, err
}
