package mcp

import (
	"context"
	"errors"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/routing"
)

// Prompt describes messages that a user can pick in their client, often as a slash command.
type Prompt struct {
	// Name is unique in the server, and fits [A-Za-z0-9_.-]{1,128}.
	Name string
	// Title is a name for people.
	Title string
	// Description says what it is for.
	Description string
	// Scopes are required to get it, on top of auth.Scopes.
	Scopes []string
	// Complete suggests values for its arguments.
	Complete Completer
}

// A Message is one turn of a prompt.
type Message struct {
	Role    Role    `json:"role"`
	Content Content `json:"content"`
}

// Role is who speaks a message.
type Role string

// The values of Message.Role.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// A Completer suggests values for an argument that a user is typing. Clients get the first 100.
type Completer func(context.Context, Completion) ([]string, error)

// A Completion is what the user has typed so far.
type Completion struct {
	// Argument names the prompt's argument, or the template's variable. It is as the client
	// sent it, so it may name none.
	Argument string `json:"argument"`
	// Value is its text so far.
	Value string `json:"value"`
	// Arguments are the others that already have values.
	Arguments map[string]string `json:"arguments"`
}

// A PromptSummary is what a filter is told of a prompt.
type PromptSummary struct {
	Name        string
	Description string
	Scopes      []string
	Route       routing.Route // for its flags
	Provider    string
}

// A PromptProvider is a named group of prompts.
type PromptProvider struct {
	Name    string
	Prompts []CustomPrompt
	// Options apply to each of them, as in [ToolProvider].
	Options []routing.Option
}

// A CustomPrompt is made by [NewPrompt].
type CustomPrompt struct{ route routing.Route }

// NewPrompt returns a prompt whose arguments are the fields of In, with their json, doc and
// validate tags. Clients send text, which is converted to each field's type.
func NewPrompt[In any](prompt Prompt, get func(context.Context, In) ([]Message, error), opts ...routing.Option) CustomPrompt {
	checked := func(ctx context.Context, in In) ([]Message, error) {
		messages, err := get(ctx, in)
		for _, m := range messages {
			if err == nil && m.Role != User && m.Role != Assistant {
				err = errors.New("mcp: a prompt's message needs the Role mcp.User or mcp.Assistant")
			}
		}
		return messages, err
	}
	if get == nil {
		checked = nil
	}
	return CustomPrompt{unrouted(boot.Caller(), "prompt", prompt.Name, checked, routing.Options(opts), promptMark(prompt))}
}

type promptMark Prompt

func (p promptMark) AttachTo(m *routing.Metadata) { m.Add(p) }

// RegisterPromptProvider is [Server.RegisterProvider] for prompts.
func (s *Server) RegisterPromptProvider(p PromptProvider) error {
	return s.register(registration{boot.Caller(), catalog.Prompt, p.Name, p.Options, routesOf(p.Prompts), func(route routing.Route) (*catalog.Item, error) {
		prompt, _ := route.Meta[promptMark]()
		return s.promptItem(route, Prompt(prompt), p.Name)
	}})
}

// UnregisterPromptProvider removes a provider's prompts, and reports whether there was one.
func (s *Server) UnregisterPromptProvider(name string) bool {
	return s.unregister(catalog.Prompt, name)
}

func (s *Server) promptItem(route routing.Route, p Prompt, provider string) (*catalog.Item, error) {
	item, err := s.newItem(route, p.Name, p.Scopes, nil)
	if err = errors.Join(err, checkName(catalog.Prompt, p.Name)); err != nil {
		return item, err
	}
	if filter := s.options.PromptFilter; filter != nil {
		summary := PromptSummary{Name: p.Name, Description: p.Description, Scopes: union(p.Scopes, auth.ScopesOf(route)), Route: route, Provider: provider}
		item.Visible = func(c *catalog.Caller, _ string) bool { return filter(summary, callOf(c, "")) }
	}
	type argument struct {
		Name        string `json:"name"`
		Description string `json:"description,omitempty"`
		Required    bool   `json:"required"`
	}
	var arguments []argument
	for _, arg := range item.Action.Arguments {
		arguments = append(arguments, argument{arg.Name, arg.Field.Tag.Get("doc"), arg.Required})
	}
	if item.Complete, err = companion(s, route, "complete", p.Complete); err != nil {
		return item, err
	}
	item.Description = p.Description
	item.Listing, err = jsonx.Marshal(struct {
		Name        string     `json:"name"`
		Title       string     `json:"title,omitempty"`
		Description string     `json:"description,omitempty"`
		Arguments   []argument `json:"arguments"`
	}{p.Name, p.Title, p.Description, arguments})
	return item, err
}
