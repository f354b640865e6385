package app_test

import (
	"crypto/ed25519"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/kick/kicktest"
)

// startIssuer returns an issuer's URL, and a way to get ada's tokens from it.
func startIssuer(t *testing.T) (url string, issue func(audience, scope string) string) {
	public, private, _ := ed25519.GenerateKey(nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		self := "http://" + r.Host // one document serves as both its metadata and its keys
		_ = json.NewEncoder(w).Encode(fields{"issuer": self, "jwks_uri": self + "/keys", "keys": []jose.JSONWebKey{{Key: public}}})
	}))
	t.Cleanup(server.Close)
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.EdDSA, Key: private}, nil)
	equal(t, err, nil)
	return server.URL, func(audience, scope string) string {
		token, err := jwt.Signed(signer).Claims(map[string]any{
			"iss": server.URL, "sub": "ada", "aud": audience, "scope": scope, "exp": time.Now().Add(time.Hour).Unix(),
		}).Serialize()
		equal(t, err, nil)
		return token
	}
}

func TestAnIssuedTokenWorksOnlyAtItsTenant(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		issuer, issue := startIssuer(t)
		acme := startWith(t, env{"TASKAPI_ISSUER": issuer, "TASKAPI_HOSTS": "acme.test,globex.test"}).WithHost("acme.test")
		metadata := acme.Get[fields]("/.well-known/oauth-protected-resource" + access.MCPPath)
		equal[any](t, metadata["authorization_servers"], []any{issuer})

		ada := acme.As(issue(metadata["resource"].(string), access.Write))
		ada.MCP(era).Call[tasks.Task]("create_task", fields{"title": "Tea"})
		equal(t, titles(ada, ""), "Tea")
		equal(t, titles(acme.As(issue("http://acme.test", access.Read)), ""), "Tea")

		for _, refused := range []*kicktest.App{
			ada.WithHost("globex.test"),
			acme.WithHost("acme.test:9000").As(issue("http://acme.test:9000"+access.MCPPath, access.Read)), // another service's
		} {
			refused.Do(http.MethodGet, tasks.Path, nil).Problem(401)
			equal(t, refused.Do(http.MethodPost, access.MCPPath, "{}").Status, 401)
		}
	})
}

func TestWithNoListOfHostsIssuedTokensWorkOnlyOnThisMachine(t *testing.T) {
	t.Parallel()
	issuer, issue := startIssuer(t)
	service := startWith(t, env{"TASKAPI_ISSUER": issuer})
	service.As(issue("http://localhost"+access.MCPPath, access.Read)).MCP(kicktest.Modern).Call[tasks.Page]("list_tasks", nil)
	service.WithHost("other.test").As(issue("http://other.test", access.Read)).Do(http.MethodGet, tasks.Path, nil).Problem(401)
}
