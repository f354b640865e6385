package mcp_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestToolPathArgumentsReachOnlyTheirOwnRoute(t *testing.T) {
	t.Parallel()
	type one struct {
		ID string `path:"id" json:"id"`
	}
	type two struct {
		ID   string `path:"id" json:"id"`
		Rest string `path:"*" json:"path"`
	}
	other := func(context.Context, routing.None) (string, error) {
		t.Error("another route ran")
		return "", nil
	}
	app := serveTools(t, mcp.Options{},
		routing.Get("/tasks/:id", echoInput[one], toolNamed("get")), routing.Get("/files/:id/*", echoInput[two], toolNamed("file")),
		routing.Get("/tasks", other), routing.Get("/admin", other), routing.Get("/tasks/export", other),
		routing.Get("/tasks/:id/b", other), routing.Get("/files/:id/secret", other))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		for _, id := range []string{"../admin", "a?x=1", "a b", "a/b", "50%", "é", "%2F", "a%2Fb/%", "%2e%2e", "a#b", "a:b", "*", "+", "/", "export/", " export", "Export", "a\n\x00", `a\b`, "..."} {
			arguments := sortedJSON(one{id})
			c.gives("get", arguments, arguments)
			for _, rest := range []string{"", "x/y z", "50%/%2F", "/secret"} {
				arguments = sortedJSON(two{id, rest})
				c.gives("file", arguments, arguments)
			}
		}
		for _, id := range []string{`""`, `"."`, `".."`, `"export"`, `null`, `["a"]`, `{}`} {
			c.fails("get", `{"id":`+id+`}`, `"field":"id"`)
		}
		c.fails("get", "", "id is required")
		c.fails("file", `{"id":"a","path":"../../admin"}`, `"field":"path"`)
		c.fails("file", `{"id":"a","path":"secret"}`, "reserved for another route")
	})
}

func TestToolArgumentsGoWhereTheirFieldsAreDeclared(t *testing.T) {
	t.Parallel()
	type (
		update struct {
			ID     int    `path:"id"`
			NewID  int    `json:"id" tool:"new_id" validate:"max=5"`
			DryRun bool   `query:"dry_run"`
			Owner  string `json:"owner" tool:"-"`
		}
		tagged struct {
			Tags []string `query:"tags"`
			IDs  []int    `query:"ids"`
		}
		bulk struct {
			ID   int      `path:"id"`
			Tags []string `body:"" validate:"dive,required"`
		}
		wrapped struct {
			ID   int `path:"id"`
			Task struct {
				Title string `json:"title"`
			} `body:""`
		}
		withheld struct {
			Task *struct{ Title string } `body:"" tool:"-"`
		}
		form struct {
			Name  string   `form:"full name"`
			Likes []string `form:"likes"`
		}
		upload struct {
			Type string `header:"Content-Type" tool:"type"`
			Data []byte `body:""`
		}
	)
	body := func(ctx context.Context) string {
		return routing.Request(ctx).Header.Get("Content-Type") + " " + string(expect.Must(routing.Body(ctx)))
	}
	app := serveTools(t, mcp.Options{},
		routing.Put("/tasks/:id", echoInput[update], toolNamed("update")),
		routing.Get("/tasks", echoInput[tagged], toolNamed("list")),
		routing.Delete("/tasks/:id", echoInput[wrapped], toolNamed("drop")),
		routing.Post("/withheld", echoInput[withheld], toolNamed("withheld")),
		routing.Put("/tags/:id", func(ctx context.Context, _ bulk) (string, error) { return body(ctx), nil }, toolNamed("bulk")),
		routing.Post("/form", func(ctx context.Context, _ form) (string, error) { return body(ctx), nil }, toolNamed("form")),
		routing.Post("/upload", func(ctx context.Context, _ upload) (string, error) { return body(ctx), nil }, toolNamed("upload")))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.gives("update", `{"id":1,"new_id":2,"dry_run":true}`, `{"ID":1,"id":2,"DryRun":true,"owner":""}`)
		c.fails("update", `{"id":1,"new_id":6}`, "new_id must be at most 5")
		c.fails("update", `{"id":1,"owner":"bob"}`, "owner is not a known argument")
		c.gives("list", `{"tags":["a,b","c","","d&e=f"],"ids":[1,2]}`, `{"Tags":["a,b","c","","d&e=f"],"IDs":[1,2]}`)
		c.fails("list", `{"tags":[["a"]]}`, `"field":"tags"`)
		c.gives("drop", `{"id":1,"title":"x"}`, `{"ID":1,"Task":{"title":"x"}}`)
		c.fails("withheld", `{"Title":"x"}`, "Title is not a known argument")
		c.gives("withheld", "", `{"Task":null}`)
		c.gives("bulk", `{"id":1,"body":["a","b"]}`, `application/json ["a","b"]`)
		c.fails("bulk", `{"id":1,"body":["a",""]}`, `"field":"body[1]"`)
		c.gives("form", `{"full_name":"A & B","likes":["x","y"]}`, "application/x-www-form-urlencoded full+name=A+%26+B&likes=x&likes=y")
		c.gives("upload", `{"body":"aGk="}`, "application/octet-stream hi")
		c.gives("upload", `{"body":"aGk=","type":"text/csv"}`, "text/csv hi")
		c.fails("upload", `{"body":"hi there"}`, "body must be a base64 string")
	})
}

func TestToolNumbersKeepTheirDigits(t *testing.T) {
	t.Parallel()
	type numbers struct {
		Path   int64           `path:"path" json:"path"`
		Query  int64           `query:"query" json:"query"`
		Text   string          `query:"text" json:"text"`
		Header uint64          `header:"X-N" tool:"header" json:"header"`
		Body   int64           `json:"body"`
		List   []int64         `json:"list"`
		Any    any             `json:"any"`
		Number json.Number     `json:"number"`
		Raw    json.RawMessage `json:"raw"`
		Quoted int64           `json:"quoted,string"`
	}
	const all = `{"path":N,"query":N,"text":"N","header":N,"body":N,"list":[N],"any":{"n":N},"number":N,"raw":N,"quoted":"N"}`
	eachEraClient(t, serveTools(t, mcp.Options{}, routing.Post("/:path", echoInput[numbers], toolNamed("echo"))).App, func(_ *testing.T, c toolClient) {
		for _, n := range []string{"1234567", "9007199254740993", "9223372036854775807"} {
			want := strings.ReplaceAll(all, "N", n)
			c.gives("echo", want, want)
			c.gives("echo", strings.ReplaceAll(want, `"`+n+`"`, n), want)
			c.gives("echo", strings.ReplaceAll(strings.NewReplacer(`"any":{"n":N}`, `"any":{"n":`+n+`}`, `"raw":N`, `"raw":`+n, `"N"`, "N").Replace(all), "N", `"`+n+`"`), want)
		}
		c.fails("echo", `{"path":9223372036854775808}`, "path must be an integer from")
	})
}

type filterInput struct {
	A    int    `json:"a"`
	Note string `json:"note,omitempty"`
}

type searchInput struct {
	Limit  int          `json:"limit" default:"20" validate:"max=100"`
	Code   string       `json:"code,omitempty"`
	Open   bool         `json:"open" default:"true"`
	After  *time.Time   `json:"after,omitempty"`
	Filter *filterInput `json:"filter,omitempty"`
	IDs    []int        `json:"ids,omitempty"`
	Title  string       `json:"title,omitempty"`
}

// queryInput is a searchInput in the query.
type queryInput struct {
	Limit  int          `query:"limit" json:"limit" default:"20" validate:"max=100"`
	Code   string       `query:"code" json:"code,omitempty"`
	Open   bool         `query:"open" json:"open" default:"true"`
	After  *time.Time   `query:"after" json:"after,omitempty"`
	Filter *filterInput `query:"filter" json:"filter,omitempty"`
	IDs    []int        `query:"ids" json:"ids,omitempty"`
	Title  string       `query:"title" json:"title,omitempty"`
}

func TestToolUntidyArgumentsAreMendedOrExplained(t *testing.T) {
	t.Parallel()
	app := serveTools(t, mcp.Options{}, routing.Post("/", echoInput[searchInput], toolNamed("body")), routing.Get("/", echoInput[queryInput], toolNamed("query")))
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(toolNamed("custom"), echoInput[searchInput])}}))
	const defaults = `{"limit":20,"open":true}`
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		for _, name := range []string{"body", "query", "custom"} {
			for arguments, want := range map[string]string{
				`{"limit":"5","filter":"{\"a\":1}"}`:  `{"limit":5,"open":true,"filter":{"a":1}}`,
				`{"code":"007","title":"[1]"}`:        `{"limit":20,"code":"007","open":true,"title":"[1]"}`,
				`{"limit":5.0,"open":"False"}`:        `{"limit":5,"open":false}`,
				`{"limit":" 5.0 ","ids":"[1,\"2\"]"}`: `{"limit":5,"open":true,"ids":[1,2]}`,
				`{"filter":{"a":"1","note":null}}`:    `{"limit":20,"open":true,"filter":{"a":1}}`,
				`{"limit":0,"open":false}`:            `{"limit":0,"open":false}`,
				`{"after":null,"limit":""}`:           defaults,
				`{"after":"","open":null,"ids":""}`:   defaults,
				`{}`:                                  defaults,
				`null`:                                defaults,
				``:                                    defaults,
			} {
				c.gives(name, arguments, want)
			}
			c.fails(name, `{"limit":"many"}`, "limit must be an integer")
			c.fails(name, `{"limit":5.5}`, "limit must be an integer")
			c.fails(name, `{"limit":"500"}`, "limit must be at most 100")
			c.fails(name, `{"titel":"x"}`, "titel is not a known argument", `did you mean \"title\"`)
			c.fails(name, `{"Title":"x"}`, `did you mean \"title\"`)
			c.fails(name, `{"filter":{"b":1}}`, `"field":"filter.b"`)
			c.fails(name, `{"filter":"{a:1}"}`, "filter must be an object")
			c.fails(name, `{"after":"02/01/2027"}`, "after must be an RFC 3339 time such as")
			c.fails(name, `[1]`, "must be a JSON object")
		}
	})
}

func TestToolRulesAreThoseOfTheRoute(t *testing.T) {
	t.Parallel()
	type item struct {
		Name string `json:"name" validate:"required"`
	}
	type order struct {
		Agreed bool   `json:"agreed" validate:"required"`
		Items  []item `json:"items"`
	}
	type paged struct {
		Page int `query:"page"`
		Size int `query:"page[size]" validate:"max=50"`
	}
	app := serveTools(t, mcp.Options{},
		routing.Post("/", echoInput[order], toolNamed("order")),
		routing.Put("/", echoInput[order], toolNamed("lax"), routing.IgnoreUnknown),
		routing.Get("/", echoInput[paged], toolNamed("page")),
		routing.Get("/own", func(context.Context, paged) (string, error) {
			return "", &problem.Problem{Status: http.StatusUnprocessableEntity, Detail: "my words", Errors: []problem.FieldError{{Field: "page[size]", Message: "is odd"}}}
		}, toolNamed("own")))
	eachEraClient(t, app.App, func(_ *testing.T, c toolClient) {
		c.gives("order", `{"agreed":false}`, `{"agreed":false,"items":[]}`)
		c.fails("order", `{}`, "agreed is required")
		c.fails("order", `{"agreed":null}`, "agreed is required")
		c.fails("order", `{"agreed":true,"items":[{}]}`, `"status":422`, `"field":"items[0].name"`)
		c.gives("lax", `{"agreed":true,"other":1}`, `{"agreed":true,"items":[]}`)
		c.gives("page", `{"page":2,"page_size":5}`, `{"Page":2,"Size":5}`)
		c.fails("page", `{"page_size":51}`, `"detail":"page_size must`, `"field":"page_size"`)
		c.fails("own", "", `"title":"Unprocessable Entity"`, `"detail":"my words"`, `"field":"page_size"`)
	})
}

func TestToolClearSetsNullAndNullDoesNot(t *testing.T) {
	t.Parallel()
	type address struct {
		City routing.Nullable[string] `json:"city,omitzero"`
		Zip  int                      `json:"zip,omitzero"`
	}
	type patch struct {
		Title   *string                  `json:"title,omitzero"`
		Due     routing.Nullable[int]    `json:"due,omitzero"`
		Note    routing.Nullable[string] `json:"note,omitzero" tool:"remark"`
		Address *address                 `json:"address,omitzero"`
	}
	eachEraClient(t, serveTools(t, mcp.Options{}, routing.Patch("/", echoInput[patch], toolNamed("patch"))).App, func(t *testing.T, c toolClient) {
		expect.Contains(t, sortedJSON(c.tools["patch"].InputSchema), `"enum":["due","remark","address.city"]`)
		for arguments, want := range map[string]string{
			`{"due":null,"remark":null,"clear":null}`:        `{}`,
			`{"due":3,"remark":"","clear":[]}`:               `{"due":3,"note":""}`,
			`{"clear":["due","remark","due"]}`:               `{"due":null,"note":null}`,
			`{"clear":"due","due":null,"title":"x"}`:         `{"title":"x","due":null}`,
			`{"clear":"[\"due\"]"}`:                          `{"due":null}`,
			`{"address":{"city":null}}`:                      `{"address":{}}`,
			`{"clear":["address.city"]}`:                     `{"address":{"city":null}}`,
			`{"clear":["address.city"],"address":{"zip":1}}`: `{"address":{"city":null,"zip":1}}`,
		} {
			c.gives("patch", arguments, want)
		}
		c.fails("patch", `{"clear":["title"]}`, "clear can only name due, remark, address.city")
		c.fails("patch", `{"clear":["due"],"due":1}`, "due is both given a value and listed in clear")
		c.fails("patch", `{"clear":["address.city"],"address":"{\"city\":\"Rome\"}"}`, "address.city is both")
	})
}

func TestToolHeadersAreArgumentsOnlyIfTheyOptIn(t *testing.T) {
	t.Parallel()
	type keyed struct {
		Key    string `header:"Idempotency-Key" tool:"key" validate:"required"`
		Tenant string `header:"X-Tenant"`
		Theme  string `cookie:"theme"`
	}
	app := serveTools(t, mcp.Options{}, routing.Post("/", echoInput[keyed], toolNamed("keyed")))
	eachEraClient(t, app.WithHeader("Idempotency-Key", "outer").WithHeader("Cookie", "theme=dark"), func(_ *testing.T, c toolClient) {
		c.gives("keyed", `{"key":"k1"}`, `{"Key":"k1","Tenant":"","Theme":"dark"}`)
		c.fails("keyed", `{}`, `"field":"key"`)
		c.fails("keyed", `{"key":"a\r\nX-Tenant: b"}`, "key must be one line")
		c.fails("keyed", `{"key":"k","X-Tenant":"b","theme":"x"}`, "X-Tenant is not a known argument", "theme is not a known argument")
	})
}

func TestToolRawHandlersGetArgumentsByTheVerb(t *testing.T) {
	t.Parallel()
	const schema = `{"type":"object","additionalProperties":false,"required":["n"],"properties":{
		"n":{"type":"integer","maximum":9},"on":{"type":"boolean"},"code":{"type":"string"},"ids":{"type":"array","items":{"type":"integer"}},
		"at":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"},"z":{"type":["integer","null"]}}}}}`
	app := serveTools(t, mcp.Options{},
		routing.Handle(http.MethodGet, "/a/:id", showRequest, toolNamed("get")),
		routing.Handle(http.MethodDelete, "/a/:id", showRequest, toolNamed("delete")),
		routing.Handle(http.MethodPost, "/a/:id", showRequest, toolNamed("post")),
		routing.Handle(http.MethodGet, "/b/:id", showRequest, toolWithSchema("get_given", schema)),
		routing.Handle(http.MethodPut, "/b/:id", showRequest, toolWithSchema("put_given", schema)),
		routing.Handle(http.MethodGet, "/c/:n", showRequest, toolWithSchema("path_given", schema)))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		const plain = `{"id":1234567,"q":"a b","tags":["x","y"],"no":null}`
		c.gives("get", plain, "/a/1234567?q=a+b&tags=x&tags=y")
		c.gives("delete", plain, "/a/1234567?q=a+b&tags=x&tags=y")
		c.gives("post", plain, `/a/1234567 {"q":"a b","tags":["x","y"]}`)
		c.gives("post", `{"id":"a"}`, `/a/a {}`)

		expect.Contains(t, sortedJSON(c.tools["put_given"].InputSchema), `"id":{"type":"string"}`, `"required":["n","id"]`)
		const untidy = `{"id":7,"n":5.0,"on":"True","code":"007","ids":"[1,\"2\"]"}`
		c.gives("get_given", untidy, "/b/7?n=5&on=true&code=007&ids=1&ids=2")
		c.gives("put_given", untidy, `/b/7 {"n":5,"on":true,"code":"007","ids":[1,2]}`)
		c.gives("put_given", `{"id":7,"n":"5","on":"","at":{"x":"1","y":null,"z":null}}`, `/b/7 {"n":5,"at":{"x":1,"z":null}}`)
		c.gives("path_given", `{"n":5.0}`, "/c/5")
		c.fails("put_given", `{"id":7,"n":10}`, "/properties/n", "maximum")
		c.fails("get_given", `{"id":7,"n":1,"other":1}`, "other")
		c.fails("get_given", `{"id":7}`, "required")
	})
}

func TestToolInputSchemaNarrowsATypedRoute(t *testing.T) {
	t.Parallel()
	type in struct {
		ID    int  `path:"id"`
		Limit int  `query:"limit"`
		Force bool `json:"force"`
	}
	narrow := toolWithSchema("narrow", `{"type":"object","properties":{"limit":{"type":"integer","maximum":5}}}`)
	eachEraClient(t, serveTools(t, mcp.Options{}, routing.Post("/:id", echoInput[in], narrow)).App, func(t *testing.T, c toolClient) {
		expect.Equal(t, sortedJSON(c.tools["narrow"].InputSchema), `{"properties":{"id":{"type":"integer"},"limit":{"maximum":5,"type":"integer"}},"required":["id"],"type":"object"}`)
		c.gives("narrow", `{"id":"1","limit":"5"}`, `{"ID":1,"Limit":5,"force":false}`)
		c.fails("narrow", `{"id":1,"limit":6}`, "limit")
		c.fails("narrow", `{"id":1,"force":true}`, "force is not a known argument")
	})
}

func TestToolBodyLimitIsThatOfItsRoute(t *testing.T) {
	t.Parallel()
	const raised = 3 << 19
	type text struct {
		Text string `json:"text"`
	}
	size := func(_ context.Context, in text) (int, error) { return len(in.Text), nil }
	app := serveTools(t, mcp.Options{},
		routing.Post("/small", size, toolNamed("small")),
		routing.Post("/large", size, toolNamed("large"), routing.BodyLimit(raised)),
		routing.Post("/bytes", func(_ context.Context, in []byte) (int, error) { return len(in), nil }, toolNamed("bytes"), routing.BodyLimit(raised)))
	long := `{"text":"` + strings.Repeat("x", raised-20) + `"}`
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		c := connectTools(t, app.App, era)
		c.gives("large", long, fmt.Sprint(raised-20))
		c.fails("small", long, `"status":413`)
		c.gives("bytes", `{"body":"`+base64.StdEncoding.EncodeToString(make([]byte, raised))+`"}`, fmt.Sprint(raised))
	})
}

func TestClearCannotNameAFieldThatTheInputSchemaLeavesOut(t *testing.T) {
	t.Parallel()
	type patch struct {
		Due   routing.Nullable[int] `json:"due"`
		Owner routing.Nullable[int] `json:"owner"`
	}
	app := serveTools(t, mcp.Options{}, routing.Patch("/", echoInput[patch], toolWithSchema("edit", `{"type":"object","properties":{"due":{},"clear":{}}}`)))
	connectTools(t, app.App, kicktest.Modern).fails("edit", `{"clear":["owner"]}`, "can only name due")
}

func TestJSONIsTakenOutOfAtMostFourStrings(t *testing.T) {
	t.Parallel()
	type node struct {
		Next *node `json:"next"`
	}
	app := serveTools(t, mcp.Options{}, routing.Post("/", echoInput[node], toolNamed("nest")))
	arguments := "{}"
	for wraps := 1; wraps <= 5; wraps++ {
		arguments = sortedJSON(map[string]string{"next": arguments})
		_, ok := fuzzCall(t, app, "nest", arguments)
		expect.Equal(t, ok, wraps <= 4)
	}
}
