package wire

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// Receiving returns the server's receiving middleware around next, and what a request of caller's carries.
func Receiving(ctx context.Context, c *catalog.Catalog, caller catalog.Caller, next sdk.MethodHandler) (sdk.MethodHandler, *sdk.RequestExtra) {
	info, _ := carry(&ticket{ctx: ctx, caller: caller, session: gate.NewSession()})
	return New(Config{Catalog: c}).receive(next), &sdk.RequestExtra{TokenInfo: info}
}
