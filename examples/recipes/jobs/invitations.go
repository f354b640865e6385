package jobs

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// Module needs another to provide its [Mailer].
var Module = kick.Module{
	Name:        "invitations",
	Providers:   []di.Provider{di.Provide(newMailQueue)},
	Controllers: []kick.Mount{kick.Controller("/invitations", func(q *Queue, m Mailer) Invitations { return Invitations{q, m} })},
}

// newMailQueue depends on what its jobs use, so that the queue stops before that does.
func newMailQueue(_ Mailer, lifecycle *di.Lifecycle, logger *slog.Logger) *Queue {
	return NewQueue(lifecycle, logger)
}

// A Mailer sends an invitation, which can take a while.
type Mailer func(ctx context.Context, to string) error

// Invitations answers at once, and sends later.
type Invitations struct {
	queue *Queue
	mail  Mailer
}

// Routes has the one that takes an invitation.
func (c Invitations) Routes() []routing.Route {
	return []routing.Route{routing.Post("/", c.Invite, routing.Status(http.StatusAccepted))}
}

// An Invitation names who is to get it.
type Invitation struct {
	To string `json:"to" validate:"required,email"`
}

// Invite queues the mail.
func (c Invitations) Invite(_ context.Context, in Invitation) (routing.None, error) {
	return routing.None{}, c.queue.Add(func(ctx context.Context) error { return c.mail(ctx, in.To) })
}
