package openai

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/openai/openai-go/v4"

	"github.com/kickgo/kickgo/kick/ai"
)

// calls puts tool calls together from their pieces. In the format an index tells the calls
// apart, and the first piece has the id and the name. Compatible servers may leave out the
// index or the id, give every call the index 0, or repeat the id and the name in every piece.
type calls []*call

type call struct {
	index     int64
	id, name  string
	arguments []byte
	extra     json.RawMessage
}

type piece = sdk.ChatCompletionChunkChoiceDeltaToolCall

func (all *calls) add(p piece) {
	if raw := p.Function.JSON.Arguments.Raw(); strings.HasPrefix(raw, "{") { // an object, where a string belongs
		p.Function.Arguments = raw
	}
	c := all.owner(p)
	if c == nil || c.endsBefore(p) {
		c = &call{index: p.Index}
		*all = append(*all, c)
	}
	c.id = cmp.Or(c.id, p.ID)
	if p.Function.Name != c.name {
		c.name += p.Function.Name
	}
	c.arguments = append(c.arguments, p.Function.Arguments...)
	if extra := p.JSON.ExtraFields["extra_content"]; sent(extra) {
		c.extra = json.RawMessage(extra.Raw())
	}
}

// owner returns the last call with the piece's index and id, or else with its index.
func (all *calls) owner(p piece) (last *call) {
	for _, c := range slices.Backward(*all) {
		if c.index != p.Index {
			continue
		}
		if p.ID == "" || p.ID == c.id {
			return c
		}
		last = cmp.Or(last, c)
	}
	return last
}

// endsBefore reports whether p starts another call under the same index.
func (c *call) endsBefore(p piece) bool {
	switch {
	case p.Function.Name == "" || c.name == "":
		return false
	case p.ID != "" && p.ID != c.id:
		return true
	case p.Function.Name != c.name:
		return len(c.arguments) > 0 || !sent(p.JSON.Index) // or else it is the rest of the name
	default:
		return strings.HasPrefix(p.Function.Arguments, "{") && json.Valid(c.arguments)
	}
}

// finish returns the calls, each with an id of its own, and their extra content by id.
func (all *calls) finish() (done []ai.ToolCall, extras map[string]json.RawMessage) {
	extras = map[string]json.RawMessage{}
	taken := map[string]bool{"": true}
	for _, c := range *all {
		if taken[c.id] {
			c.id = "call_" + rand.Text()
		}
		taken[c.id] = true
		done = append(done, ai.ToolCall{ID: c.id, Name: c.name, Arguments: string(c.arguments)})
		if c.extra != nil {
			extras[c.id] = c.extra
		}
	}
	return done, extras
}
