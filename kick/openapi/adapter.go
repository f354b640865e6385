// Package openapi describes an app's routes in OpenAPI 3.1, and serves a page to try them on.
//
// The document is written at boot from the plans that bind and validate requests, so a typed
// route needs nothing added. This package's route options supply what types cannot say: the
// problems that a handler returns, the input of a raw handler, a way to sign in.
package openapi

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/inject"
	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options are what the document says about the API as a whole, and where it is served.
type Options struct {
	// Title names the API. Default: API.
	Title string
	// Version is the API's own version. Default: 1.0.0.
	Version string
	// Description introduces the API.
	Description string
	// Servers are the URLs that the paths are below. Default: the host that serves the document.
	Servers []string
	// Tags describes tags, by name. A route with no tag has its module's name as one.
	Tags map[string]string
	// HideWhen leaves out the routes that it matches, as well as those that are [Hidden].
	HideWhen routing.Test

	// Path is where the document is served. Default: /openapi.json.
	Path string
	// DocsPath is where the page is served. Default: /docs.
	DocsPath string
	// NoDocs serves the document without the page.
	NoDocs bool
	// NoRoutes serves neither. The [Document] is still in the container.
	NoRoutes bool
	// Middleware runs before the document and the page, which the app's guard does not cover.
	Middleware []echo.MiddlewareFunc
	// OAuthClientID is filled in when someone signs in on the page. Default: they type it.
	OAuthClientID string
}

// A Document is an app's description. The adapter provides it as a *Document.
type Document struct{ served content }

// JSON returns the document, which is the same on every boot of the same code. It is nil
// until the adapter has had its turn at BeforeStart, which is before services start.
func (d *Document) JSON() []byte { return bytes.Clone(d.served.data) }

// Adapter returns the adapter that writes and serves the document.
func Adapter(options Options) kick.Adapter {
	options.Title, options.Version = cmp.Or(options.Title, "API"), cmp.Or(options.Version, "1.0.0")
	options.Path, options.DocsPath = cmp.Or(options.Path, "/openapi.json"), cmp.Or(options.DocsPath, "/docs")
	return adapter{options, boot.Caller()}
}

type adapter struct {
	Options
	site boot.Site
}

func (a adapter) Lifecycle() kick.Hooks {
	var endpoints []*endpoint
	doc := &Document{}
	write := func(host *kick.Host) error {
		verifier, _ := di.Resolve[auth.Verifier](host.Container()) // an app need not have one
		data, err := writeDocument(a.Options, endpoints, auth.IssuerOf(verifier))
		doc.served = newContent(data)
		return a.site.Within("openapi", err)
	}
	return kick.Hooks{
		Name: "openapi",
		BeforeMount: func(s *kick.Setup) error {
			s.Provide(di.Provider(inject.Value(a.site, doc)))
			return a.site.Within("openapi.Options", a.check())
		},
		OnRouteMount: func(host *kick.Host, m kick.Mounted) error {
			shown := slices.DeleteFunc(slices.Clone(m.Routes), a.hides)
			var faults []error
			for _, route := range shown {
				e, err := newEndpoint(route, m.Module)
				endpoints, faults = append(endpoints, e), append(faults, err)
			}
			if err := errors.Join(faults...); err != nil || len(shown) == 0 || doc.served.data == nil {
				return err
			}
			return write(host) // a later adapter has mounted routes of its own
		},
		BeforeStart: func(host *kick.Host) error {
			inspect.Extend(host, func(app *inspect.App) { app.OpenAPI = doc.JSON() })
			if err := write(host); err != nil || a.NoRoutes {
				return err
			}
			_, err := host.Mount(a.routes(doc)...)
			return err
		},
	}
}

func (a adapter) hides(r routing.Route) bool {
	return inner(r).Faulty || routing.Builtin.Match(r) || Hidden.Match(r) || !slices.Contains(methods, r.Method()) ||
		a.HideWhen != nil && a.HideWhen.Match(r)
}

func (o Options) check() error {
	var faults []error
	for _, path := range []string{o.Path, o.DocsPath} {
		if !strings.HasPrefix(path, "/") || strings.ContainsAny(path, ":*") {
			faults = append(faults, boot.Faultf("%q is not a plain path", path).Fixf("start it with a slash, and give it no parameters"))
		}
	}
	return errors.Join(faults...)
}
