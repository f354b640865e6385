package ai

import (
	"context"
	"net/http"
	"slices"

	"github.com/kickgo/kickgo/kick/problem"
)

// A Memory keeps conversations. It is safe for concurrent use.
type Memory interface {
	// Load returns a conversation's messages, oldest first, or none if it is new. It may leave
	// out any number of the oldest. The agent does not change them.
	Load(ctx context.Context, key ConversationKey) ([]Message, error)
	// Append adds the messages of one run, with no others in between.
	Append(ctx context.Context, key ConversationKey, messages []Message) error
	// Delete forgets a conversation, if there is one.
	Delete(ctx context.Context, key ConversationKey) error
}

// A ConversationKey says whose conversation it is. A Memory must keep apart any two that differ.
type ConversationKey struct {
	Host string // with its port, if the request named one
	User string
	ID   string
}

// Forget deletes one conversation of the user of the request that ctx belongs to.
func (a *Agent) Forget(ctx context.Context, conversation string) error {
	if !a.started {
		return errNotBooted
	}
	key, err := a.keyOf(ctx, a.userOf(ctx), conversation)
	if err != nil {
		return err
	}
	return a.options.Memory.Delete(ctx, key)
}

func (a *Agent) keyOf(ctx context.Context, u user, id string) (ConversationKey, error) {
	const longest = 128
	key := ConversationKey{Host: u.request.Client.Host, ID: id}
	if a.options.User != nil {
		key.User = a.options.User(ctx)
	} else if u.principal != nil {
		key.User = u.principal.Subject
	}
	switch {
	case key.User == "": // all such callers would share their conversations
		return key, problem.New(http.StatusForbidden, "only a known user can have a conversation")
	case len(id) > longest:
		return key, problem.New(http.StatusUnprocessableEntity, "the name of a conversation can have at most %d bytes", longest)
	}
	return key, nil
}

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
