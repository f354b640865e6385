package anthropic

import (
	"cmp"
	"errors"
	"fmt"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

var stops = map[sdk.StopReason]ai.StopReason{
	sdk.StopReasonEndTurn:                    ai.StopDone,
	sdk.StopReasonStopSequence:               ai.StopDone,
	sdk.StopReasonToolUse:                    ai.StopDone,
	sdk.StopReasonMaxTokens:                  ai.StopCutOff,
	sdk.StopReasonModelContextWindowExceeded: ai.StopCutOff,
	sdk.StopReasonPauseTurn:                  ai.StopCutOff,
	sdk.StopReasonRefusal:                    ai.StopRefusal,
}

// A draft is a reply that is still arriving.
type draft struct {
	attempt     *service.Attempt
	blocks      []*block
	byIndex     map[int64]*block
	stop        sdk.StopReason
	explanation string // of a refusal

	uncached, cacheRead, cacheWritten, output int64
}

type block struct {
	start     sdk.ContentBlockStartEventContentBlockUnion
	textAt    int    // the bytes of text before it
	pieces    []byte // of a call's arguments, or of thinking
	signature string
}

func read(stream *ssestream.Stream[sdk.MessageStreamEventUnion], attempt *service.Attempt) (*ai.Reply, error) {
	d := draft{attempt: attempt, byIndex: map[int64]*block{}}
	whole := false
	for stream.Next() { // to its end, so that the connection can be used again
		event := stream.Current()
		whole = whole || event.Type == "message_stop"
		if err := d.add(&event); err != nil {
			return nil, err
		}
	}
	if reported, ok := errors.AsType[*sdk.Error](stream.Err()); ok {
		return nil, attempt.Reported(reported.RawJSON())
	}
	switch {
	case whole:
		return d.reply()
	case stream.Err() != nil:
		return nil, fmt.Errorf("reading the stream: %w", stream.Err())
	}
	return nil, attempt.Unfinished()
}

// add passes over kinds of events, blocks and deltas that it does not know: the API adds more.
func (d *draft) add(event *sdk.MessageStreamEventUnion) error {
	switch event.Type {
	case "message_start":
		u := event.Message.Usage
		d.count(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens)
	case "message_delta":
		u := event.Usage
		d.count(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens)
		d.stop = cmp.Or(event.Delta.StopReason, d.stop)
		d.explanation = cmp.Or(event.Delta.StopDetails.Explanation, d.explanation)
	case "content_block_start":
		b := &block{start: event.ContentBlock, textAt: len(d.attempt.Text())}
		d.blocks, d.byIndex[event.Index] = append(d.blocks, b), b
		d.attempt.Say(b.start.Text)
	case "content_block_delta":
		b, ok := d.byIndex[event.Index]
		if !ok {
			return fmt.Errorf("the stream adds to block %d, which it never started", event.Index)
		}
		switch delta := &event.Delta; delta.Type {
		case "text_delta":
			d.attempt.Say(delta.Text)
		case "input_json_delta":
			b.pieces = append(b.pieces, delta.PartialJSON...)
		case "thinking_delta":
			b.pieces = append(b.pieces, delta.Thinking...)
		case "signature_delta":
			b.signature += delta.Signature
		}
	}
	return nil
}

// count takes running totals, of which an event may leave any out.
func (d *draft) count(uncached, cacheRead, cacheWritten, output int64) {
	d.uncached, d.output = cmp.Or(uncached, d.uncached), cmp.Or(output, d.output)
	d.cacheRead, d.cacheWritten = cmp.Or(cacheRead, d.cacheRead), cmp.Or(cacheWritten, d.cacheWritten)
}

func (d *draft) reply() (*ai.Reply, error) {
	stop, known := stops[d.stop]
	if !known {
		return nil, fmt.Errorf("the reply ended with the stop_reason %q", d.stop)
	}
	if stop == ai.StopRefusal && d.attempt.Text() == "" {
		d.attempt.Say(d.explanation)
	}
	message := ai.Message{Role: ai.RoleAssistant, Text: d.attempt.Text()}
	var thoughts []thought
	for _, b := range d.blocks {
		switch b.start.Type {
		case "tool_use":
			arguments := cmp.Or(string(b.pieces), b.start.JSON.Input.Raw())
			message.Calls = append(message.Calls, ai.ToolCall{ID: b.start.ID, Name: b.start.Name, Arguments: arguments})
		case "thinking", "redacted_thinking":
			t := thought{
				Thinking: b.start.Thinking + string(b.pieces), Signature: cmp.Or(b.signature, b.start.Signature),
				Redacted: b.start.Data, Text: b.textAt, Calls: len(message.Calls),
			}
			if t.Signature != "" || t.Redacted != "" { // one that was cut off is unsigned, and would be refused
				thoughts = append(thoughts, t)
			}
		}
	}
	if stop == ai.StopDone && len(message.Calls) > 0 {
		stop = ai.StopCalls
	}
	var err error
	if len(thoughts) > 0 {
		message.Opaque, err = service.Seal(name, thoughts)
	}
	usage := ai.Usage{InputTokens: int(d.uncached + d.cacheRead + d.cacheWritten), CachedTokens: int(d.cacheRead), OutputTokens: int(d.output)}
	return &ai.Reply{Message: message, Stop: stop, Usage: usage}, err
}
