package middleware

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/allow"
	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// A CrossSitePolicy says whose pages may have a browser send a write, which is any method but
// GET, HEAD and OPTIONS. The app's own may, and so may those that the route's [CORSPolicy] names.
// Callers that are not browsers are never refused. See http.CrossOriginProtection.
type CrossSitePolicy struct {
	// Trusted are further origins, such as that of a form which posts here. Default: none.
	Trusted []string
}

func (p CrossSitePolicy) check() error {
	_, err := allow.ParseOrigins(p.Trusted)
	return err
}

func protecting(r *pipeline.Route, policy *CrossSitePolicy, shared *cors) echo.MiddlewareFunc {
	if policy == nil || r.Method == "" || r.Method == http.MethodGet || r.Method == http.MethodHead || r.Method == http.MethodOptions {
		return nil
	}
	trusted, _ := allow.ParseOrigins(policy.Trusted)
	if shared != nil {
		trusted = append(trusted, shared.named...)
	}
	open, protection := shared != nil && shared.any, http.NewCrossOriginProtection()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			h := x.Request.Header
			// A tool call has been through the endpoint's own origin rules.
			if x.Call != nil || protection.Check(x.Request) == nil || trusted.Has(h.Get("Origin")) || open && !borrowsCredentials(h) {
				return next(c)
			}
			return refusal(http.StatusForbidden, "cross_site", "a page on another origin may not send this request")
		})
	}
}

// borrowsCredentials reports whether a request has any that a browser adds by itself.
func borrowsCredentials(h http.Header) bool {
	return h["Cookie"] != nil || h["Authorization"] != nil && bearer.Token(h) == ""
}
