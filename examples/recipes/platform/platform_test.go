package platform_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/examples/recipes/platform"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

type whoami struct{}

func (whoami) Routes() []routing.Route {
	return []routing.Route{routing.Get("/", func(ctx context.Context, _ routing.None) (string, error) {
		return auth.Caller.Get(ctx).Subject, nil
	}, mcp.Tool{Name: "whoami", Description: "Name the caller."})}
}

var Profile = kick.Module{Controllers: []kick.Mount{kick.Controller("/me", func() whoami { return whoami{} })}}

func TestServicesFromOneBundleShareNoState(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"billing", "stock"} {
		verifier := auth.Tokens(map[string]auth.Principal{name + "-token": {Subject: "ada"}})
		service := platform.Service{Name: name, Verifier: verifier, Own: []kick.Module{Profile}}
		app := kicktest.New(t, service.Modules(), service.Adapters()...)

		app.Do(http.MethodGet, "/api/v1/me", nil).Problem(http.StatusUnauthorized)
		app.Get[string]("/health/ready")
		app.Get[string]("/docs")
		ada := app.As(name + "-token")
		if result := ada.MCP(kicktest.Modern).Do("whoami", nil); result.Text != "ada" {
			t.Errorf("the tool gave %+v", result)
		}
		if left := ada.Do(http.MethodGet, "/api/v1/me", nil).Header.Get("RateLimit"); !strings.Contains(left, "r=598;") {
			t.Errorf("%s has %s left", name, left)
		}
	}
}
