package tasks

import (
	"errors"
	"net/http"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// Module needs another to provide its [Store].
var Module = kick.Module{
	Name:      "tasks",
	Providers: []di.Provider{di.Provide(NewCustomTools)},
	Controllers: []kick.Mount{
		kick.Controller("/tasks", NewController),
		kick.Controller("/admin", NewAdminController, auth.Scopes(access.Admin), mcp.Tool{Hidden: true}),
	},
	Options: []routing.Option{routing.Needs(auth.Caller, tenant.Current), routing.MapError(notFound)},
	Rules:   []validate.Rule{visible},
}

func notFound(err error) *problem.Problem {
	if errors.Is(err, ErrNotFound) {
		return problem.New(http.StatusNotFound, "you have no task with this id")
	}
	return nil
}
