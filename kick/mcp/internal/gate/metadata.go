package gate

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/problem"
)

// WellKnown is where RFC 9728 puts a resource's metadata, alone and followed by its path.
const WellKnown = "/.well-known/oauth-protected-resource"

// Metadata tells clients where to get a token.
type Metadata struct {
	Name                 string
	Resource             string // empty to follow the request's host
	AuthorizationServers func(auth.RequestInfo) []string
	Scopes               []string
	AllowNoAudience      bool
}

// MetadataURL returns where the metadata of the resource in info is served.
func MetadataURL(path string) func(auth.RequestInfo) string {
	return func(info auth.RequestInfo) string {
		origin := info.Origin
		if u, err := url.Parse(info.Resource); err == nil && u.Host != "" {
			origin = u.Scheme + "://" + u.Host // behind a proxy, a fixed resource knows better
		}
		return origin + WellKnown + strings.TrimSuffix(path, "/")
	}
}

// ServeMetadata builds the document for each request, so that each host gets its own.
func (g *Gate) ServeMetadata(c echo.Context, x *pipeline.Exchange) error {
	caller := g.Caller(x)
	if refusal := g.checkHost(&caller); refusal != nil {
		return problem.New(refusal.Status, "%s", refusal.Message)
	}
	c.Response().Header().Set("Access-Control-Allow-Origin", "*")
	if preflight(c.Response(), x.Request, http.MethodGet) {
		return nil
	}
	info := caller.Info()
	x.Status = http.StatusOK
	return x.SendJSON(c.Response(), struct {
		Resource             string   `json:"resource"`
		Name                 string   `json:"resource_name"`
		AuthorizationServers []string `json:"authorization_servers"`
		Scopes               []string `json:"scopes_supported,omitempty"`
		BearerMethods        []string `json:"bearer_methods_supported"`
	}{info.Resource, g.Metadata.Name, g.Metadata.AuthorizationServers(info), g.Metadata.Scopes, []string{"header"}})
}
