package middleware

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/allow"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
)

// A CORSPolicy says which pages may call a route and read its responses. The methods are those
// of the routes that have the policy. The MCP endpoint has its own: mcp.Options.AllowedOrigins.
type CORSPolicy struct {
	// Origins are such as https://app.example.com, https://*.example.com for all below it,
	// or * for any. Default: none.
	Origins []string
	// Credentials lets those pages send cookies. It cannot go with the origin *.
	Credentials bool
	// Headers are those that a page may send. Default: any.
	Headers []string
	// Expose adds to the headers that a page may read. Those that Kick sends are always exposed.
	Expose []string
	// MaxAge is how long a browser may keep the answer to a preflight. Default: 10 minutes.
	MaxAge time.Duration
}

func (p CORSPolicy) check() error {
	_, anyOrigin, err := allow.ParseOriginsOrAny(p.Origins)
	faults := []error{err}
	if p.Credentials && anyOrigin {
		faults = append(faults, boot.Faultf("CORS with Credentials and the origin * would let every site act as your users").Fixf("name the origins"))
	}
	if p.MaxAge < 0 {
		faults = append(faults, boot.Faultf("the CORS MaxAge is negative"))
	}
	return errors.Join(faults...)
}

// cors is a policy, ready for requests.
type cors struct {
	named                   allow.Origins
	any, credentials        bool
	headers, expose, maxAge string
}

var exposed = []string{
	"Content-Disposition", "Content-Range", "ETag", "Link", "Location", "RateLimit", "RateLimit-Policy", "Retry-After", "WWW-Authenticate", pipeline.RequestIDHeader,
}

// newCORS returns nil for a policy that allows nobody.
func newCORS(p *CORSPolicy) *cors {
	if p == nil || len(p.Origins) == 0 {
		return nil
	}
	named, anyOrigin, _ := allow.ParseOriginsOrAny(p.Origins)
	return &cors{
		named: named, any: anyOrigin, credentials: p.Credentials,
		headers: strings.Join(p.Headers, ", "), expose: strings.Join(slices.Concat(exposed, p.Expose), ", "),
		maxAge: strconv.Itoa(int(cmp.Or(p.MaxAge, 10*time.Minute).Seconds())),
	}
}

// allow adds the headers that let origin in, if it may come in.
func (p *cors) allow(h http.Header, origin string) bool {
	if p.any {
		origin = "*"
	} else if h.Add("Vary", "Origin"); origin == "" || !p.named.Has(origin) {
		return false
	}
	if h.Set("Access-Control-Allow-Origin", origin); p.credentials {
		h.Set("Access-Control-Allow-Credentials", "true")
	}
	return true
}

// askedMethod returns the method that r asks about, if it is a preflight.
func askedMethod(r *http.Request) string {
	if r.Method != http.MethodOptions || r.Header["Origin"] == nil {
		return ""
	}
	return r.Header.Get("Access-Control-Request-Method")
}

// sharing gives r its policy. It returns the middleware that answers preflights, if they can arrive at r.
func (s *stack) sharing(r *pipeline.Route, policy *cors) echo.MiddlewareFunc {
	if policy != nil {
		s.policies.Store(r, policy)
		r.Preface = func(x *pipeline.Exchange) {
			if x.Call == nil && askedMethod(x.Request) == "" && policy.allow(x.Header, x.Request.Header.Get("Origin")) {
				x.Header.Set("Access-Control-Expose-Headers", policy.expose)
			}
		}
	}
	if r.Method != "" && r.Method != http.MethodOptions {
		return nil
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error { return s.preflight(c, x, next) })
	}
}

func (s *stack) preflight(c echo.Context, x *pipeline.Exchange, next echo.HandlerFunc) error {
	method := askedMethod(x.Request)
	if method == "" {
		return next(c)
	}
	found, ok := s.policies.Load(x.Route.Engine.Find(method, x.Request.URL))
	if !ok {
		return next(c) // an answer without CORS headers is a no
	}
	policy, origin, h := found.(*cors), x.Request.Header.Get("Origin"), x.Header
	if h.Add("Vary", "Access-Control-Request-Method, Access-Control-Request-Headers"); !policy.allow(h, origin) {
		return refusal(http.StatusForbidden, "origin_not_allowed", "the origin %q may not call this route", shape.Clip(origin))
	}
	h.Set("Access-Control-Allow-Methods", method)
	h.Set("Access-Control-Max-Age", policy.maxAge)
	if headers := cmp.Or(policy.headers, strings.Join(x.Request.Header["Access-Control-Request-Headers"], ", ")); headers != "" {
		h.Set("Access-Control-Allow-Headers", headers)
	}
	return c.NoContent(http.StatusNoContent)
}
