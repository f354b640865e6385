package gate

import (
	"net/http"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// checkOrigin refuses browsers on pages that were not allowed, which also defeats DNS
// rebinding, and speaks CORS to those that were.
func (g *Gate) checkOrigin(w http.ResponseWriter, r *http.Request) (done bool, refusal *catalog.Error) {
	values := r.Header["Origin"]
	if len(values) == 0 {
		return false, nil
	}
	origin, h := values[0], w.Header()
	switch h.Add("Vary", "Origin"); {
	case g.Origins.Has(origin):
		h.Set("Access-Control-Allow-Origin", origin)
		h.Set("Access-Control-Allow-Credentials", "true")
	case g.AnyOrigin:
		h.Set("Access-Control-Allow-Origin", "*")
	default:
		return true, catalog.Refusal(http.StatusForbidden, catalog.CodeRefused, "the origin %q is not allowed; see AllowedOrigins", shape.Clip(origin))
	}
	h.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, Mcp-Protocol-Version, WWW-Authenticate, Retry-After, X-Request-Id")
	return preflight(w, r, "GET, POST, DELETE"), nil
}

// preflight answers r if it is a CORS preflight.
func preflight(w http.ResponseWriter, r *http.Request, methods string) bool {
	if r.Method != http.MethodOptions {
		return false
	}
	h := w.Header()
	h.Set("Access-Control-Allow-Methods", methods)
	h.Set("Access-Control-Max-Age", "600")
	if asked := r.Header.Get("Access-Control-Request-Headers"); asked != "" {
		h.Set("Access-Control-Allow-Headers", asked) // Mcp-Param headers differ from tool to tool
		h.Add("Vary", "Access-Control-Request-Headers")
	}
	w.WriteHeader(http.StatusNoContent)
	return true
}
