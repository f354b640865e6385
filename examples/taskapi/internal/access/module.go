// Package access says who is calling: the holder of a fixed token, or of one from an OAuth issuer.
package access

import (
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// The scopes. Admin implies Write, and Write implies Read.
const (
	Read  = "tasks:read"
	Write = "tasks:write"
	Admin = "tasks:admin"
)

// MCPPath is the MCP endpoint's, whose URL is the audience of an MCP client's token.
const MCPPath = "/_mcp/messages"

// Module closes every route. The MCP endpoint finds the same verifier in the container.
var Module = kick.Module{
	Name:      "access",
	Providers: []di.Provider{di.Provide(NewLocalToken), di.Provide(NewVerifier)},
	Global:    []routing.Option{auth.Guard()},
}
