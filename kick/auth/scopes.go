package auth

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/routing"
)

// Scopes lets in only callers who hold all of scopes, and answers others with 403.
// The scopes of every level add up. Boot fails on a route that the guard does not cover.
func Scopes(scopes ...string) routing.Option {
	site := boot.Caller()
	check := pipeline.NewMiddleware(func(*inject.Container) (pipeline.PerRoute, error) {
		if bad := slices.IndexFunc(scopes, func(s string) bool { return !bearer.IsScope(s) }); bad >= 0 {
			return nil, site.Faultf("%q is not a scope", scopes[bad]).Fixf("give each scope as an argument of its own, without spaces or quotes")
		}
		return func(r *pipeline.Route) []echo.MiddlewareFunc {
			return []echo.MiddlewareFunc{requiring(ScopesOf(routing.Route(r.Handle())))}
		}, nil
	})
	return routing.Options{required(scopes), routing.Needs(Caller), (*routing.Middleware)(check)}
}

type required []string

func (r required) AttachTo(m *routing.Metadata) { m.Add(r) }

// ScopesOf returns the scopes that r requires.
func ScopesOf(r routing.Route) []string {
	all := slices.Concat(r.AllMeta[required]()...)
	slices.Sort(all)
	return slices.Compact(all)
}

func requiring(scopes []string) echo.MiddlewareFunc {
	refusal := challenge(http.StatusForbidden, bearer.Challenge{Error: "insufficient_scope", Scopes: scopes},
		"this route needs the scopes: "+strings.Join(scopes, " "))
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if !Caller.Get(c.Request().Context()).HasScopes(scopes...) {
				return refusal
			}
			return next(c)
		}
	}
}
