package openapi_test

import (
	"testing"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
)

type issued struct{ auth.Verifier }

func (issued) Issuer() string { return "https://id.example/" }

func guarding(verifier auth.Verifier, global ...routing.Option) kick.Module {
	return kick.Module{Name: "auth", Providers: []di.Provider{di.Value(verifier)}, Global: global}
}

func TestSecurityFollowsTheGuard(t *testing.T) {
	t.Parallel()
	skipped := routing.NewFlag("skipped")
	doc := documentOf(t, start(t, openapi.Options{}, guarding(auth.Tokens(nil), auth.Guard().Skip(skipped)), moduleOf(
		gives[Item]("/guarded"), gives[Item]("/scoped", auth.Scopes("write", "read")), gives[Item]("/public", auth.Public), gives[Item]("/skipped", skipped))))
	doc.at("components securitySchemes").is(`{"bearer": {"type": "http", "scheme": "bearer"}}`)
	for path, want := range map[string][2]string{
		"/guarded": {`[{"bearer": []}]`, "200 401 default"},
		"/scoped":  {`[{"bearer": ["read", "write"]}]`, "200 401 403 default"},
		"/public":  {`null`, "200 default"},
		"/skipped": {`null`, "200 default"},
	} {
		doc.at("paths " + path + " get security").is(want[0])
		doc.at("paths " + path + " get responses").hasKeys(want[1])
	}
}

func TestAnIssuerAddsOAuth(t *testing.T) {
	t.Parallel()
	doc := documentOf(t, start(t, openapi.Options{}, guarding(issued{auth.Tokens(nil)}, auth.Guard()), moduleOf(gives[Item]("/a", auth.Scopes("read")))))
	doc.at("paths /a get security").is(`[{"bearer": ["read"]}, {"oauth": ["read"]}]`)
	doc.at("components securitySchemes oauth").is(`{"type": "openIdConnect", "openIdConnectUrl": "https://id.example/.well-known/openid-configuration"}`)
}

func TestTheNarrowestSchemesReplaceTheBearerToken(t *testing.T) {
	t.Parallel()
	key, session := openapi.Scheme{Name: "key", Header: "X-Key"}, openapi.Scheme{Name: "session", Cookie: "sid"}
	code := openapi.Scheme{Name: "code", AuthorizationURL: "/authorize", TokenURL: "/token"}
	doc := documentOf(t, start(t, openapi.Options{}, guarding(auth.Tokens(nil), auth.Guard(), key), moduleOf(
		gives[Item]("/wide"), gives[Item]("/public", auth.Public), gives[Item]("/own", session, code, auth.Scopes("read")))))
	doc.at("paths /wide get security").is(`[{"key": []}]`)
	doc.at("paths /public get security").is(`null`)
	doc.at("paths /own get security").is(`[{"code": ["read"]}, {"session": ["read"]}]`)
	doc.at("components securitySchemes").is(`{
		"key": {"type": "apiKey", "in": "header", "name": "X-Key"},
		"session": {"type": "apiKey", "in": "cookie", "name": "sid"},
		"code": {"type": "oauth2", "flows": {"authorizationCode": {"authorizationUrl": "/authorize", "tokenUrl": "/token", "scopes": {"read": ""}}}}}`)
}

func TestASchemeCanDescribeAGuardOfTheAppsOwn(t *testing.T) {
	t.Parallel()
	get := describe(t, gives[Item]("/a", openapi.Scheme{Name: "basic", HTTP: "Basic"})).at("paths /a get")
	get.at("security").is(`[{"basic": []}]`)
	get.at("responses").hasKeys("200 401 default")
}
