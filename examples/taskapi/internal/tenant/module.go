package tenant

import (
	"context"
	"net/http"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Current is the tenant of a request. A tool call has that of its MCP client.
var Current = routing.NewKey[ID]("tenant")

// Module gives every request its tenant.
var Module = kick.Module{
	Name:      "tenant",
	Providers: []di.Provider{di.Provide(NewDirectory)},
	Global:    []routing.Option{routing.Contribute(Current, resolve)},
}

func resolve(ctx context.Context, tenants *Directory) (ID, error) {
	id := Of(routing.ClientOf(ctx).Host)
	if !tenants.Has(id) {
		return "", problem.New(http.StatusForbidden, "this host is not served here")
	}
	return id, nil
}
