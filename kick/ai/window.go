package ai

import (
	"slices"
	"strings"
)

// window returns the latest messages that together cost no more than budget. It begins at one
// from the user, so no call is parted from its result. Of a last exchange that is too much by
// itself, it keeps the prompt and the latest whole steps.
func window(messages []Message, budget int, cost func(Message) int) []Message {
	from := func(role Role, budget int) []Message {
		start := len(messages)
		for i, m := range slices.Backward(messages) {
			if budget -= cost(m); budget < 0 {
				break
			} else if m.Role == role {
				start = i
			}
		}
		return messages[start:]
	}
	if whole := from(RoleUser, budget); len(whole) > 0 {
		return whole
	}
	for _, prompt := range slices.Backward(messages) {
		if prompt.Role != RoleUser {
			continue
		}
		if steps := from(RoleAssistant, budget-cost(prompt)); len(steps) > 0 {
			return append([]Message{prompt}, steps...)
		}
		break // a prompt alone would look as if it had not been acted on
	}
	return nil
}

// sizeOf is about how many bytes m holds on to.
func sizeOf(m Message) int {
	const overhead = 64
	size := overhead + len(m.Text)
	for _, call := range m.Calls {
		size += overhead + len(call.ID) + len(call.Name) + len(call.Arguments)
	}
	for _, result := range m.Results {
		size += overhead + len(result.Text)
	}
	if m.Opaque != nil {
		size += len(m.Opaque.Data)
	}
	return size
}

func sizeOfAll(messages []Message) (size int) {
	for _, m := range messages {
		size += sizeOf(m)
	}
	return size
}

// abridge returns a run with its longest texts cut short, as far as it takes to fit budget or as
// far as they can be. Every call keeps its result, so a later run still knows what was done.
func abridge(run []Message, budget int) []Message {
	const shortest = 64
	short := run
	for longest := budget; longest >= shortest && sizeOfAll(short) > budget; longest /= 2 {
		short = make([]Message, len(run))
		for i, m := range run {
			short[i] = m.cutTo(longest)
		}
	}
	return short
}

// cutTo returns a copy of m in which no text is longer than longest.
func (m Message) cutTo(longest int) Message {
	const mark = "… [the rest was too long to remember]"
	cut := func(text string) string {
		if len(text) <= longest {
			return text
		}
		return strings.ToValidUTF8(text[:longest-len(mark)], "") + mark
	}
	short := Message{Role: m.Role, Text: cut(m.Text), Calls: slices.Clone(m.Calls), Results: slices.Clone(m.Results)}
	for i, call := range m.Calls {
		short.Calls[i].Arguments = cut(call.Arguments)
	}
	for i, result := range m.Results {
		short.Results[i].Text = cut(result.Text)
	}
	if m.Opaque != nil && len(m.Opaque.Data) <= longest && short.Text == m.Text && slices.Equal(short.Calls, m.Calls) {
		short.Opaque = m.Opaque // it cannot be cut, and holds only for the message as it was
	}
	return short
}
