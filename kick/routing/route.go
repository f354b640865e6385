// Package routing declares routes: typed handlers, their options and flags, and the values
// that each request carries.
//
// A handler is a func(context.Context, In) (Out, error). The fields of In say where they come
// from, and the handler is called only with an input that has passed its rules:
//
//	path:"id"  query:"q"  header:"X-Key"  cookie:"theme"  form:"name"
//	json:"title"   a member of the body, which is also what a field with no tag is
//	body:""        the whole body, such as an array; as []byte, its raw bytes
//	validate:"required,max=200"  default:"3"  doc:"For people and models"  example:"…"
//
// Out is sent as JSON, unless it is [None], string, []byte, [File], [Stream], [Redirect]
// or an sse.Stream. A form field of type [Upload] takes a file. For errors see package problem,
// and for rules package validate.
package routing

import (
	"context"
	"net/http"
	"reflect"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// A Route is a method, a path pattern and a handler, with metadata. A pattern's segments
// are plain text, parameters such as :id, or a final * for all that follows.
//
// Once mounted, as adapters and middleware see it, a route has its full path and also the
// metadata of its controller, its module and the app.
type Route pipeline.Handle

// None is the input of a route that takes none, or the output of one that answers 204.
type None struct{}

// Get declares a GET route, which also answers HEAD.
func Get[In, Out any](path string, handler func(context.Context, In) (Out, error), opts ...Option) Route {
	return typed(boot.Caller(), http.MethodGet, path, handler, opts)
}

// Post declares a POST route.
func Post[In, Out any](path string, handler func(context.Context, In) (Out, error), opts ...Option) Route {
	return typed(boot.Caller(), http.MethodPost, path, handler, opts)
}

// Put declares a PUT route.
func Put[In, Out any](path string, handler func(context.Context, In) (Out, error), opts ...Option) Route {
	return typed(boot.Caller(), http.MethodPut, path, handler, opts)
}

// Patch declares a PATCH route. Its body members cannot have defaults.
func Patch[In, Out any](path string, handler func(context.Context, In) (Out, error), opts ...Option) Route {
	return typed(boot.Caller(), http.MethodPatch, path, handler, opts)
}

// Delete declares a DELETE route.
func Delete[In, Out any](path string, handler func(context.Context, In) (Out, error), opts ...Option) Route {
	return typed(boot.Caller(), http.MethodDelete, path, handler, opts)
}

// Handle declares a route with an echo handler, which reads its own input and writes its
// own response. The rest of the pipeline applies as to any route.
func Handle(method, path string, handler echo.HandlerFunc, opts ...Option) Route {
	r := declare(boot.Caller(), method, path, opts)
	if handler != nil {
		r.Func, r.Handler = boot.FuncOf(handler), pipeline.Raw(handler)
	}
	return Route(r.Handle())
}

func typed[In, Out any](site boot.Site, method, path string, handler func(context.Context, In) (Out, error), opts []Option) Route {
	r := declare(site, method, path, opts)
	reply, send := sender[Out]()
	r.In, r.Out, r.Reply, r.Event = reflect.TypeFor[In](), reflect.TypeFor[Out](), reply, eventType[Out]()
	if handler != nil {
		r.Func, r.Handler = boot.FuncOf(handler), pipeline.Typed(handler, send)
	}
	return Route(r.Handle())
}

func declare(site boot.Site, method, path string, opts []Option) *pipeline.Route {
	r := &pipeline.Route{Site: site, Method: method, Path: path, Meta: pipeline.Metadata{}.At(pipeline.RouteLevel)}
	Options(opts).AttachTo((*Metadata)(&r.Meta))
	return r
}

func (r Route) inner() *pipeline.Route { return pipeline.Handle(r).Route() }

// Method returns the route's HTTP method. It is empty on the route that global middleware
// sees for requests that match none.
func (r Route) Method() string { return r.inner().Method }

// Path returns the route's pattern.
func (r Route) Path() string { return r.inner().Path }

// Name returns the name from [Name], or else the handler's, such as TaskController.Create.
// It is empty for a function literal with no such option.
func (r Route) Name() string { return r.inner().Name() }

// Summary returns the text from [Summary].
func (r Route) Summary() string {
	summary, _ := pipeline.Last[pipeline.Summary](r.inner())
	return string(summary)
}

// Tags returns the tags of every level, widest first.
func (r Route) Tags() []string {
	var tags []string
	for _, tag := range pipeline.All[pipeline.Tag](r.inner()) {
		if !slices.Contains(tags, string(tag.Value)) {
			tags = append(tags, string(tag.Value))
		}
	}
	return tags
}

// Flags returns the names of the flags that are on.
func (r Route) Flags() []string {
	var names []string
	for _, s := range pipeline.All[pipeline.Setting](r.inner()) {
		if flag := s.Value.Flag; r.inner().Has(flag) && !slices.Contains(names, flag.Name) {
			names = append(names, flag.Name)
		}
	}
	return names
}

// Errorf returns an error about the route that names the line where it is declared, for
// an adapter's hook to stop boot with.
func (r Route) Errorf(format string, args ...any) error {
	return r.inner().Site.Within(r.String(), boot.Faultf(format, args...))
}

// String returns the method and the path.
func (r Route) String() string { return r.inner().String() }
