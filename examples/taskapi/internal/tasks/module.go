package tasks

import (
	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/validate"
)

// Module needs another to provide its [Store] and its [AttachmentStore].
var Module = kick.Module{
	Name:      "tasks",
	Providers: []di.Provider{di.Provide(NewFeed), di.Provide(NewCustomTools)},
	Controllers: []kick.Mount{
		kick.Controller("/tasks", NewController),
		kick.Controller("/tasks/:id/attachments", NewAttachmentController, routing.Tags("attachments")),
		kick.Controller("/admin", NewAdminController, routing.Tags("admin"), auth.Scopes(access.Admin), mcp.Tool{Hidden: true}),
	},
	Options: []routing.Option{
		routing.Contribute(currentOwner, resolveOwner).Needs(auth.Caller, tenant.Current),
		routing.MapError(storeProblem), noDatabase,
	},
	Rules: []validate.Rule{visible, storable},
}
