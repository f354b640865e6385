package console

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
)

// policy lets the page run its own files and call its own origin, and lets no string become markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// pageHeader is on each of the page's own requests. No link, form or image can send it.
const pageHeader = "Kick-Console"

// localOnly hides the console from all but a direct caller on this machine. The host's name
// counts too, since a hostile site can point its own name at a loopback address.
func localOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
		// A route that fetches a path of its caller's choosing is a proxy too.
		if forwarded(x.Request.Header) || x.Parent() != nil || !x.Client.Addr.IsLoopback() || !pipeline.IsLoopback(x.Client.Hostname()) {
			return problem.New(http.StatusNotFound, "nothing is served here")
		}
		h := c.Response().Header()
		h.Set("Content-Security-Policy", policy)
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		return next(c)
	})
}

// forwarded reports whether a proxy or a tunnel has left its mark, trusted or not. Its callers
// all seem to be on this machine.
func forwarded(h http.Header) bool {
	for name := range h {
		if name == "Via" || strings.Contains(name, "Forwarded") || strings.HasSuffix(name, "-Ip") {
			return true
		}
	}
	return false
}

// ownPageOnly refuses other sites' pages, even those that the app's CORS policy allows.
func ownPageOnly(next echo.HandlerFunc) echo.HandlerFunc {
	return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
		h := x.Request.Header
		site, origin := h.Get("Sec-Fetch-Site"), h.Get("Origin")
		if h.Get(pageHeader) == "" || site != "" && site != "same-origin" || origin != "" && origin != x.Client.Origin() {
			return problem.New(http.StatusForbidden, "only the console's own page may ask for this")
		}
		return next(c)
	})
}
