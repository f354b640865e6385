package ai_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/routing"
)

// roles writes messages as the first letters of their roles.
func roles(messages []ai.Message) (letters string) {
	for _, m := range messages {
		letters += string(m.Role[:1])
	}
	return letters
}

func TestAConversationBelongsToOneUserOnOneHost(t *testing.T) {
	t.Parallel()
	ada := newRig(t, ai.Options{}, nil)
	seen := func(r rig, conversation string) string {
		_, err := r.run(ai.Run{Conversation: conversation}, aitest.Say("Noted."))
		expect.DeepEqual(t, err, nil)
		return roles(r.lastRequest().Messages)
	}
	expect.DeepEqual(t, []string{seen(ada, "c"), seen(ada, "c")}, []string{"u", "uau"})
	expect.DeepEqual(t, []string{seen(ada.as("bob"), "c"), seen(ada.with(ada.WithHost("other.example.com")), "c"), seen(ada, "d"), seen(ada, ""), seen(ada, "")},
		[]string{"u", "u", "u", "u", "u"})
	ada.inside("/work", func(ctx context.Context) { expect.DeepEqual(t, ada.agent.Forget(ctx, "c"), nil) })
	expect.DeepEqual(t, []string{seen(ada, "c"), seen(ada.as("bob"), "c")}, []string{"u", "uau"})

	_, err := ada.run(ai.Run{Conversation: strings.Repeat("c", 129)})
	expect.Contains(t, err.Error(), "422")
	ada.inside("/open/work", func(ctx context.Context) {
		_, err := ada.agent.Run(ctx, ai.Run{Prompt: "Go.", Conversation: "c"})
		expect.Contains(t, err.Error(), "only a known user")
	})
}

func TestTheWindowNeverPartsACallFromItsResult(t *testing.T) {
	t.Parallel()
	look := aitest.Call("look", nil)
	for size, want := range map[int]string{1: "", 2: "ua", 3: "ua", 4: "uata", 5: "uata", 6: "uatata", 9: "uatata", 10: "uatauatata"} {
		r := newRig(t, ai.Options{Window: size}, routes{routing.Get("/look", ok, tool("look"))})
		_, _ = r.run(ai.Run{Conversation: "c"}, look, aitest.Echo)
		_, _ = r.run(ai.Run{Conversation: "c"}, look, look, aitest.Echo)
		result, _ := r.run(ai.Run{Conversation: "c"}, aitest.Say("Bye."))
		expect.DeepEqual(t, []any{size, roles(r.lastRequest().Messages), roles(result.Messages)}, []any{size, want + "u", "ua"})
	}
}

type brokenMemory struct {
	ai.Memory
	keys chan ai.ConversationKey
}

func (m brokenMemory) Load(_ context.Context, key ai.ConversationKey) ([]ai.Message, error) {
	m.keys <- key
	return []ai.Message{{Role: ai.RoleTool}, {Role: ai.RoleAssistant}, {Role: ai.RoleUser}, {Role: ai.RoleAssistant}}, nil
}

func (brokenMemory) Append(context.Context, ai.ConversationKey, []ai.Message) error {
	return errors.ErrUnsupported
}

func TestAnotherMemoryMayCutAnywhereAndMayFail(t *testing.T) {
	t.Parallel()
	memory := brokenMemory{keys: make(chan ai.ConversationKey, 1)}
	r := newRig(t, ai.Options{Memory: memory, User: func(context.Context) string { return "guest 7" }}, nil)
	result, err := r.with(r.WithHost("acme.example.com")).run(ai.Run{Conversation: "c"}, aitest.Say("Hello."))
	expect.DeepEqual(t, <-memory.keys, ai.ConversationKey{Host: "acme.example.com", User: "guest 7", ID: "c"})
	expect.DeepEqual(t, []any{roles(r.lastRequest().Messages), result.Text, errors.Is(err, errors.ErrUnsupported)}, []any{"uau", "Hello.", true})
}

func TestTheDefaultMemoryIsBounded(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		memory := ai.NewMemory(ai.MemoryOptions{Conversations: 2, Bytes: 2500, TTL: time.Hour})
		add := func(id string) {
			expect.DeepEqual(t, memory.Append(t.Context(), ai.ConversationKey{ID: id}, []ai.Message{{Role: ai.RoleUser, Text: strings.Repeat("x", 1000)}, {Role: ai.RoleAssistant}}), nil)
		}
		kept := func(id string) string {
			messages, _ := memory.Load(t.Context(), ai.ConversationKey{ID: id})
			return roles(messages)
		}
		for _, id := range []string{"a", "b", "b", "b", "c"} {
			add(id)
		}
		expect.DeepEqual(t, []string{kept("a"), kept("b"), kept("c")}, []string{"", "uaua", "ua"})
		time.Sleep(time.Hour)
		expect.DeepEqual(t, kept("c"), "")
	})
}

func TestAFloodOfConversationsCrowdsOutOnlyItsOwn(t *testing.T) {
	t.Parallel()
	for name, flood := range map[string]func(string) ai.ConversationKey{
		"of names":      func(s string) ai.ConversationKey { return ai.ConversationKey{Host: "a", User: "eve", ID: s} },
		"of hosts":      func(s string) ai.ConversationKey { return ai.ConversationKey{Host: "a:" + s, User: "eve"} },
		"by a namesake": func(s string) ai.ConversationKey { return ai.ConversationKey{Host: "b", User: "ada", ID: s} },
	} {
		memory := ai.NewMemory(ai.MemoryOptions{Conversations: 4})
		keys := []ai.ConversationKey{{Host: "a", User: "ada"}, {Host: "a", User: "bob"}}
		for _, digit := range "123456" {
			keys = append(keys, flood(string(digit)))
		}
		for _, key := range keys {
			expect.DeepEqual(t, memory.Append(t.Context(), key, []ai.Message{{Role: ai.RoleUser}}), nil)
		}
		var kept []int
		for i, key := range keys {
			if messages, _ := memory.Load(t.Context(), key); messages != nil {
				kept = append(kept, i)
			}
		}
		expect.DeepEqual(t, []any{name, kept}, []any{name, []int{0, 1, 6, 7}})
	}
}

func TestARunTooLargeToRememberIsCutShortAndLosesNoEarlierOne(t *testing.T) {
	t.Parallel()
	huge := strings.Repeat("é", 200<<10)
	prompt, answer := ai.Message{Role: ai.RoleUser, Text: "Go."}, ai.Message{Role: ai.RoleAssistant, Text: "Done."}
	call := func(arguments string) ai.Message {
		return ai.Message{Role: ai.RoleAssistant, Calls: []ai.ToolCall{{ID: "1", Name: "pay", Arguments: arguments}}}
	}
	result := func(text string) ai.Message {
		return ai.Message{Role: ai.RoleTool, Results: []ai.ToolResult{{CallID: "1", Name: "pay", Text: text}}}
	}
	for name, c := range map[string]struct {
		run  []ai.Message
		want string
	}{
		"prompt":      {[]ai.Message{{Role: ai.RoleUser, Text: huge}, answer}, "uaua"},
		"answer":      {[]ai.Message{prompt, {Role: ai.RoleAssistant, Text: huge}}, "uaua"},
		"thinking":    {[]ai.Message{prompt, {Role: ai.RoleAssistant, Text: "Done.", Opaque: &ai.Opaque{Data: []byte(`"` + huge + `"`)}}}, "uaua"},
		"arguments":   {[]ai.Message{prompt, call(huge), result("paid")}, "uauat"},
		"last result": {[]ai.Message{prompt, call("{}"), result(huge)}, "uauat"},
		"mid result":  {[]ai.Message{prompt, call("{}"), result(huge), answer}, "uauata"},
		"5000 calls":  {[]ai.Message{prompt, {Role: ai.RoleAssistant, Calls: make([]ai.ToolCall, 5000)}, {Role: ai.RoleTool, Results: make([]ai.ToolResult, 5000)}}, "ua"},
	} {
		memory, key := ai.NewMemory(ai.MemoryOptions{}), ai.ConversationKey{ID: "c"}
		given, _ := json.Marshal(c.run)
		expect.DeepEqual(t, errors.Join(memory.Append(t.Context(), key, []ai.Message{prompt, answer}), memory.Append(t.Context(), key, c.run)), nil)
		kept, _ := memory.Load(t.Context(), key)
		stored, _ := json.Marshal(kept)
		after, _ := json.Marshal(c.run)
		expect.DeepEqual(t, []any{name, roles(kept), len(stored) < 256<<10, bytes.Contains(stored, []byte(`\ufffd`)), bytes.Equal(given, after)}, []any{name, c.want, true, false, true})
	}
}

func TestALoadedConversationStaysAsItWasWhileRunsAreAdded(t *testing.T) {
	t.Parallel()
	memory, key := ai.NewMemory(ai.MemoryOptions{Bytes: 300}), ai.ConversationKey{ID: "c"}
	var loads [][]ai.Message
	for _, text := range []string{"a", "b", "c", "d"} {
		expect.DeepEqual(t, memory.Append(t.Context(), key, []ai.Message{{Role: ai.RoleUser, Text: text}, {Role: ai.RoleAssistant, Text: text}}), nil)
		loaded, _ := memory.Load(t.Context(), key)
		loads = append(loads, loaded)
	}
	texts := make([]string, len(loads))
	for i, loaded := range loads {
		for _, m := range loaded {
			texts[i] += m.Text
		}
	}
	expect.DeepEqual(t, texts, []string{"aa", "aabb", "bbcc", "ccdd"})
}
