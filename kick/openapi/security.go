package openapi

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/routing"
)

// A Scheme is a route option that says how callers prove who they are, where that is not a
// bearer token. It enforces nothing. Set one of Header, Cookie, HTTP and TokenURL.
//
// Put it beside the guard that it describes. App-wide, it holds for the routes that have an
// auth.Caller; lower down, for all that are not auth.Public. The narrowest level that has
// schemes wins, and a caller may use any one of them.
type Scheme struct {
	// Name is its key in the document.
	Name string
	// Description tells people how to get a credential.
	Description string

	// Header is the header that holds an API key.
	Header string
	// Cookie is the cookie that holds a key or a session.
	Cookie string
	// HTTP is a scheme of the Authorization header, such as basic or bearer.
	HTTP string
	// TokenURL is the token endpoint of an OAuth server.
	TokenURL string
	// AuthorizationURL, beside TokenURL, makes the flow an authorization code.
	// Default: the flow is client credentials.
	AuthorizationURL string
}

// AttachTo adds the scheme to a route.
func (s Scheme) AttachTo(m *routing.Metadata) { m.Add(s) }

var componentName = regexp.MustCompile(`^[A-Za-z0-9._-]+$`)

func (s Scheme) check() error {
	kinds := slices.DeleteFunc([]string{s.Header, s.Cookie, s.HTTP, s.TokenURL}, func(text string) bool { return text == "" })
	switch {
	case !componentName.MatchString(s.Name):
		return boot.Faultf("%q cannot name an openapi.Scheme", s.Name).Fixf("use letters, digits, underscores, hyphens and dots")
	case len(kinds) != 1 || s.AuthorizationURL != "" && s.TokenURL == "":
		return boot.Faultf("the openapi.Scheme %q must set one of Header, Cookie, HTTP and TokenURL", s.Name).
			Fixf("for a choice of credentials, attach a scheme for each")
	}
	return nil
}

type (
	securityScheme struct {
		Type        string          `json:"type"`
		Description string          `json:"description,omitempty"`
		Scheme      string          `json:"scheme,omitempty"`
		In          string          `json:"in,omitempty"`
		Name        string          `json:"name,omitempty"`
		Discovery   string          `json:"openIdConnectUrl,omitempty"`
		Flows       map[string]flow `json:"flows,omitempty"`

		from Scheme
	}
	flow struct {
		AuthorizationURL string            `json:"authorizationUrl,omitempty"`
		TokenURL         string            `json:"tokenUrl"`
		Scopes           map[string]string `json:"scopes"`
	}
)

func (s Scheme) object() securityScheme {
	o := securityScheme{Description: s.Description, from: s}
	switch {
	case s.HTTP != "":
		o.Type, o.Scheme = "http", strings.ToLower(s.HTTP)
	case s.Header != "":
		o.Type, o.In, o.Name = "apiKey", "header", s.Header
	case s.Cookie != "":
		o.Type, o.In, o.Name = "apiKey", "cookie", s.Cookie
	case s.AuthorizationURL != "":
		o.Type, o.Flows = "oauth2", map[string]flow{"authorizationCode": {s.AuthorizationURL, s.TokenURL, map[string]string{}}}
	default:
		o.Type, o.Flows = "oauth2", map[string]flow{"clientCredentials": {"", s.TokenURL, map[string]string{}}}
	}
	return o
}

// schemes gathers those that a document's routes use.
type schemes struct {
	issuer string
	used   map[string]securityScheme
}

// of returns the requirements of r, any one of which will do. It is nil for an open route.
func (all schemes) of(r routing.Route) (choices []map[string][]string, err error) {
	scopes := append([]string{}, auth.ScopesOf(r)...)
	offered := all.offered(r)
	for _, name := range slices.Sorted(maps.Keys(offered)) {
		if first, known := all.used[name]; !known {
			all.used[name] = offered[name]
		} else if first.from != offered[name].from {
			err = r.Errorf("two different security schemes are named %q", name)
		}
		for _, f := range all.used[name].Flows {
			for _, scope := range scopes {
				f.Scopes[scope] = ""
			}
		}
		choices = append(choices, map[string][]string{name: scopes})
	}
	return choices, err
}

func (all schemes) offered(r routing.Route) map[string]securityScheme {
	offered := map[string]securityScheme{}
	guarded, declared := auth.Caller.On(r), pipeline.All[Scheme](inner(r))
	for _, s := range declared {
		if s.Level == declared[len(declared)-1].Level && (guarded || s.Level != pipeline.AppLevel && !auth.Public.Match(r)) {
			offered[s.Value.Name] = s.Value.object()
		}
	}
	if !guarded || len(offered) > 0 {
		return offered
	}
	offered["bearer"] = Scheme{Name: "bearer", HTTP: "bearer"}.object()
	if all.issuer != "" {
		offered["oauth"] = securityScheme{Type: "openIdConnect", Discovery: strings.TrimSuffix(all.issuer, "/") + "/.well-known/openid-configuration"}
	}
	return offered
}
