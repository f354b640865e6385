package openapi_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/paging"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
)

func raw(method, path string, opts ...routing.Option) routing.Route {
	return routing.Handle(method, path, func(echo.Context) error { return nil }, opts...)
}

func TestParametersComeFromEverySource(t *testing.T) {
	t.Parallel()
	describe(t, takes[struct {
		ID     int64    `path:"id" doc:"Its number"`
		Limit  int      `query:"limit" default:"20" validate:"max=100"`
		Tags   []string `query:"tag"`
		Near   *Item    `query:"near"`
		Many   []Item   `query:"many"`
		Key    string   `header:"X-Key" validate:"required"`
		Traces []int    `header:"X-Trace"`
		Theme  any      `cookie:"theme"`
	}]("/:shop/:id/*")).at("paths /{shop}/{id}/{path} post parameters").is(`[
		{"name": "shop", "in": "path", "required": true, "schema": {"type": "string"}},
		{"name": "id", "in": "path", "required": true, "description": "Its number", "schema": {"type": "integer"}},
		{"name": "path", "in": "path", "required": true, "description": "The rest of the path, which may hold slashes.", "schema": {"type": "string"}},
		{"name": "limit", "in": "query", "schema": {"type": "integer", "default": 20, "maximum": 100}},
		{"name": "tag", "in": "query", "schema": {"type": "array", "items": {"type": "string"}}},
		{"name": "near", "in": "query", "content": {"application/json": {"schema": {"$ref": "@Item"}}}},
		{"name": "many", "in": "query", "schema": {"type": "array",
			"items": {"type": "string", "contentMediaType": "application/json", "contentSchema": {"$ref": "@Item"}}}},
		{"name": "X-Key", "in": "header", "required": true, "schema": {"type": "string", "minLength": 1}},
		{"name": "X-Trace", "in": "header", "description": "Repeat the header for each item.", "schema": {"type": "integer"}},
		{"name": "theme", "in": "cookie", "description": "Any JSON value.", "schema": {"type": "string"}}]`)
}

func TestBodies(t *testing.T) {
	t.Parallel()
	paths := describe(t,
		takes[struct {
			Due routing.Nullable[string] `json:"due"`
		}]("/members"),
		takes[[]Item]("/whole"),
		takes[[]byte]("/bytes"),
		takes[struct {
			Name string `form:"name" validate:"required"`
		}]("/form"),
		takes[struct {
			Photos []routing.Upload `form:"photo" upload:"maxcount=3,types=image/png image/jpeg"`
			About  *Item            `form:"about"`
		}]("/upload"),
		raw(http.MethodPost, "/raw", openapi.Accepts[Item]()),
	).at("paths")
	paths.at("/members post requestBody").is(`{"content": {"application/json": {"schema":
		{"type": "object", "additionalProperties": false, "properties": {"due": {"type": ["string", "null"]}}}}}}`)
	paths.at("/whole post requestBody").is(`{"required": true, "content": {"application/json": {"schema": {"type": "array", "items": {"$ref": "@Item"}}}}}`)
	paths.at("/bytes post requestBody content").is(`{"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}`)
	paths.at("/form post requestBody content").hasKeys("application/x-www-form-urlencoded multipart/form-data")
	paths.at("/form post requestBody content multipart/form-data schema").is(
		`{"type": "object", "required": ["name"], "properties": {"name": {"type": "string", "minLength": 1}}}`)
	upload := paths.at("/upload post requestBody content")
	upload.hasKeys("multipart/form-data")
	upload.at("multipart/form-data encoding").is(`{"photo": {"contentType": "image/png, image/jpeg"}, "about": {"contentType": "application/json"}}`)
	upload.at("multipart/form-data schema properties photo maxItems").is(`3`)
	upload.at("multipart/form-data schema properties photo items format").is(`"binary"`)
	paths.at("/raw post requestBody").is(`{"required": true, "content": {"application/json": {"schema": {"$ref": "@Item"}}}}`)
}

func TestStatusesAreThoseThatTheRouteCanGive(t *testing.T) {
	t.Parallel()
	type byID struct {
		ID int `path:"id"`
	}
	type search struct {
		Text string `query:"q"`
	}
	type versioned struct {
		ETag routing.ETag `json:"etag"`
	}
	type change struct {
		IfMatch routing.IfMatch `header:"If-Match"`
	}
	for want, route := range map[string]routing.Route{
		"200 304 412 default":         gives[*versioned]("/:id"),
		"200 412 422 default":         routing.Put("/:id", zero[change, versioned]),
		"200 default":                 gives[Item]("/:id"),
		"204 422 default":             takes[byID]("/:id"),
		"204 400 422 default":         takes[search]("/:id"),
		"202 400 413 415 422 default": takes[Item]("/:id", routing.Status(202)),
		"204 400 413 422 default":     takes[[]byte]("/:id"),
		"303 default":                 gives[routing.Redirect]("/:id"),
		"200 206 304 412 416 default": gives[routing.File]("/:id"),
		"200 201 404 default":         gives[Item]("/:id", openapi.Returns[Item](201, "Made"), openapi.Problem(404, "it is gone")),
		"101 default":                 raw(http.MethodPost, "/:id", openapi.Accepts[Item](), openapi.Returns[routing.None](101, "")),
	} {
		for _, operation := range describe(t, route).at("paths /{id}").value.(map[string]any) {
			node{t, operation}.at("responses").hasKeys(want)
		}
	}
}

func TestAListShowsWhatItCanBeSortedAndFilteredBy(t *testing.T) {
	t.Parallel()
	type Row struct {
		ID int `json:"id" sort:"id,unique"`
	}
	doc := describe(t, routing.Get("/a", zero[struct {
		paging.ByPage[Row]
		Sort paging.Sort[Row] `query:"sort"`
		Done *bool            `query:"done" filter:"done"`
	}, paging.List[Row]]))
	doc.at("paths /a get parameters 2 schema enum").is(`["id", "-id"]`)
	doc.at("paths /a get parameters 3 name").is(`"done"`)
	doc.at("paths /a" + replySchema).is(`{"$ref": "@ListRow"}`)
}

func TestADeclaredProblemAddsToADerivedOne(t *testing.T) {
	t.Parallel()
	describe(t, takes[Item]("/a", openapi.Problem(400, "the name is taken"))).at("paths /a post responses 400").is(`{
		"description": "The request is not well formed. The name is taken.",
		"content": {"application/problem+json": {"schema": {"$ref": "@Problem"}, "example": {"title": "Bad Request", "status": 400}}}}`)
}

func TestResponsesHaveTheirMediaTypes(t *testing.T) {
	t.Parallel()
	const text, binary = `{"schema": {"type": "string"}}`, `{"schema": {"type": "string", "format": "binary"}}`
	for want, route := range map[string]routing.Route{
		`{"text/plain": ` + text + `}`:                            gives[string]("/a"),
		`{"application/octet-stream": ` + binary + `}`:            gives[[]byte]("/a"),
		`{"*/*": ` + binary + `}`:                                 gives[routing.Stream]("/a"),
		`{"text/csv": ` + text + `, "image/png": ` + binary + `}`: gives[*routing.File]("/a", openapi.Produces("text/csv", "image/png")),
		`{"*/*": {}}`: raw(http.MethodGet, "/a"),
		`{"application/json": {"schema": {"$ref": "@Item"}}}`:     raw(http.MethodGet, "/a", openapi.Returns[Item](200, "")),
		`{"application/json": {"schema": {"$ref": "@PageItem"}}}`: gives[any]("/a", openapi.Returns[Page[Item]](200, "")),
	} {
		describe(t, route).at("paths /a get responses 200 content").is(want)
	}
	paths := describe(t, gives[sse.Stream[Item]]("/typed"), gives[sse.Stream[string]]("/text"), gives[routing.Redirect]("/away")).at("paths")
	const data = " get responses 200 content text/event-stream x-itemSchema properties data"
	paths.at("/typed" + data).is(`{"type": "string", "contentMediaType": "application/json", "contentSchema": {"$ref": "@Item"}}`)
	paths.at("/text" + data).is(`{"type": "string"}`)
	paths.at("/away get responses 303 headers").hasKeys("Location")
}

type Shop struct{}

func (Shop) List(context.Context, routing.None) ([]Item, error) { return nil, nil }

func (s Shop) Routes() []routing.Route { return routes{routing.Get("/", s.List)} }

func TestOperationIDsAreUnique(t *testing.T) {
	t.Parallel()
	literal := func(context.Context, routing.None) (string, error) { return "", nil }
	shop := func() Shop { return Shop{} }
	paths := documentOf(t, start(t, openapi.Options{},
		kick.Module{Controllers: []kick.Mount{kick.Controller("/v1/items", shop), kick.Controller("/v2/items", shop)}},
		moduleOf(routing.Get("/a-b", literal), routing.Get("/a/:b", literal), routing.Get("/c", literal, routing.Name("readC"))),
	)).at("paths")
	for path, id := range map[string]string{
		"/v1/items": "Shop_List_v1", "/v2/items": "Shop_List_v2", "/a-b": "get_a_b", "/a/{b}": "get_a_b2", "/c": "readC",
	} {
		paths.at(path + " get operationId").is(`"` + id + `"`)
	}
}

func TestPathsThatDifferOnlyInNamesAreOne(t *testing.T) {
	t.Parallel()
	paths := describe(t, gives[Item]("/a/:id"), takes[struct {
		Key int `path:"key"`
	}]("/a/:key"), gives[Item](`/a\:count`)).at("paths")
	paths.hasKeys("/a/{id} /a:count")
	paths.at("/a/{id} post parameters").is(`[{"name": "id", "in": "path", "required": true, "schema": {"type": "integer"}}]`)
}

func TestWordsTagsAndExamples(t *testing.T) {
	t.Parallel()
	options := openapi.Options{Title: "Shop", Servers: []string{"/base"}, Tags: map[string]string{"items": "Things to buy"}}
	doc := documentOf(t, start(t, options, moduleOf(gives[Item]("/plain"), routing.Post("/a", zero[Item, Item],
		routing.Summary("Add"), openapi.Description("At length"), routing.Tags("items"), openapi.Deprecated,
		openapi.Example{Name: "lamp", Request: `{"name": "Lamp"}`, Response: Item{"LAMP"}}))))
	doc.at("info").is(`{"title": "Shop", "version": "1.0.0"}`)
	doc.at("servers").is(`[{"url": "/base"}]`)
	doc.at("tags").is(`[{"name": "items", "description": "Things to buy"}, {"name": "shop"}]`)
	doc.at("paths /plain get").hasKeys("operationId responses tags")
	post := doc.at("paths /a post")
	post.at("summary").is(`"Add"`)
	post.at("description").is(`"At length"`)
	post.at("deprecated").is(`true`)
	post.at("requestBody content application/json examples").is(`{"lamp": {"value": {"name": "Lamp"}}}`)
	post.at("responses 200 content application/json examples").is(`{"lamp": {"value": {"name": "LAMP"}}}`)
}

func TestHiddenRoutesLeaveNoTrace(t *testing.T) {
	t.Parallel()
	internal := routing.NewFlag("internal")
	app := start(t, openapi.Options{HideWhen: internal}, moduleOf(gives[string]("/shown"),
		gives[Item]("/a", openapi.Hidden, routing.Tags("secret")), gives[Box]("/b", internal), raw("PROPFIND", "/c")))
	doc := documentOf(t, app)
	doc.at("paths").hasKeys("/shown")
	doc.at("components schemas").hasKeys("FieldError Problem")
	doc.at("tags").is(`[{"name": "shop"}]`)
	if got := app.Do(http.MethodGet, "/a", nil).Status; got != http.StatusOK {
		t.Errorf("a hidden route answered %d", got)
	}
}
