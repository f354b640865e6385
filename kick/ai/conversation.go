package ai

import (
	"context"
	"net/http"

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
