package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

func noContent[T any](ctx context.Context, _ routing.None) (zero T, _ error) {
	routing.SetStatus(ctx, http.StatusNoContent)
	return zero, nil
}

func answersWith(status int, contentType, body string) echo.HandlerFunc {
	return func(c echo.Context) error { return c.Blob(status, contentType, []byte(body)) }
}

func TestToolResultsAreTextAndStructure(t *testing.T) {
	t.Parallel()
	type task struct {
		Tags  []string       `json:"tags"`
		Meta  map[string]int `json:"meta"`
		Owner *string        `json:"owner"`
	}
	const zero, done = `{"tags":[],"meta":{},"owner":null}`, "Done (204 No Content)."
	given := mcp.Tool{Description: "Raw.", OutputSchema: json.RawMessage(`{"type":"object"}`)}
	cases := []struct {
		route            routing.Route
		text, structured string
	}{
		{routing.Get("/object", gives(task{})), zero, `{"meta":{},"owner":null,"tags":[]}`},
		{routing.Get("/list", gives([]int{1})), `[1]`, `{"result":[1]}`},
		{routing.Get("/number", gives(3)), `3`, `{"result":3}`},
		{routing.Get("/any", gives[any](map[string]int{"a": 1})), `{"a":1}`, `{"result":{"a":1}}`},
		{routing.Get("/nil_slice", gives[[]task](nil)), `[]`, `{"result":[]}`},
		{routing.Get("/nil_items", gives([]*task{nil})), `[null]`, `{"result":[null]}`},
		{routing.Get("/nil_map", gives[map[string]int](nil)), `{}`, `{}`},
		{routing.Get("/nil_pointer", gives[*task](nil)), `null`, `{}`},
		{routing.Get("/nil_number", gives[*int](nil)), `null`, `{"result":null}`},
		{routing.Get("/text", gives("a \"b\"\n<c>")), "a \"b\"\n<c>", `null`},
		{routing.Get("/empty_text", gives("")), "Done (200 OK).", `null`},
		{routing.Get("/none", gives(routing.None{})), done, `null`},
		{routing.Get("/accepted", gives(routing.None{}), routing.Status(http.StatusAccepted)), "Done (202 Accepted).", `null`},
		{routing.Get("/no_object", noContent[task]), done, `{"meta":{},"owner":null,"tags":[]}`},
		{routing.Get("/no_pointer", noContent[*task]), done, `{}`},
		{routing.Get("/no_list", noContent[[]task]), done, `{"result":[]}`},
		{routing.Handle("GET", "/raw", answersWith(200, "Application/JSON; charset=UTF-8", "{\r\n \"a\": 1}\n")), `{"a":1}`, `null`},
		{routing.Handle("GET", "/raw_object", answersWith(200, "application/hal+json", `{"a":1}`), given), `{"a":1}`, `{"a":1}`},
		{routing.Handle("GET", "/raw_list", answersWith(200, "application/json", `[1]`), given), `[1]`, `{"result":[1]}`},
		{routing.Handle("GET", "/raw_empty", answersWith(204, "", ""), given), done, `{}`},
		{routing.Handle("GET", "/raw_broken", answersWith(200, "application/json", `{"a":1}}`)), `{"a":1}}`, `null`},
		{routing.Handle("GET", "/raw_xml", answersWith(200, "application/xml", `<a/>`)), `<a/>`, `null`},
	}
	var routes []routing.Route
	for _, c := range cases {
		routes = append(routes, c.route)
	}
	eachEraClient(t, serveTools(t, namedByPath(mcp.Options{}), routes...).App, func(t *testing.T, client toolClient) {
		for _, c := range cases {
			name := c.route.Path()[1:]
			expect.Equal(t, name+" "+sortedJSON(client.gives(name, "", c.text).StructuredContent), name+" "+c.structured)
		}
	})
}

// namedByPath makes every route a tool, named by its path.
func namedByPath(o mcp.Options) mcp.Options {
	o.ExposeWhen, o.ToolName = routing.All(), func(r routing.Route) string { return r.Path()[1:] }
	return o
}

func TestToolResultsKeepTheirBytes(t *testing.T) {
	t.Parallel()
	png := []byte("\x89PNG\r\n\x1a\n\x00\xff")
	file := func(contentType string) func(context.Context, routing.None) (routing.File, error) {
		return func(context.Context, routing.None) (routing.File, error) {
			return routing.File{Content: bytes.NewReader(png), ContentType: contentType}, nil
		}
	}
	app := serveTools(t, namedByPath(mcp.Options{}),
		routing.Get("/image", file("image/png")), routing.Get("/audio", file("audio/wav")), routing.Get("/pdf", file("application/pdf")),
		routing.Get("/latin", file("text/plain")), routing.Get("/untyped", gives(png)), routing.Get("/bytes", gives([]byte{0, 255})),
		routing.Get("/one", gives(mcp.Image("image/png", png))),
		routing.Get("/several", gives([]mcp.Content{mcp.Text("a"), mcp.Audio("audio/wav", png), mcp.Embed("n://1", "text/plain", "b"), mcp.Link(mcp.ResourceEntry{URI: "n://2"})})))
	data := sortedJSON(png)
	image, audio := `{"data":`+data+`,"mimeType":"image/png","type":"image"}`, `{"data":`+data+`,"mimeType":"audio/wav","type":"audio"}`
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		for name, want := range map[string]string{
			"image": image, "untyped": image, "one": image, "audio": audio,
			"pdf":   `{"resource":{"blob":` + data + `,"mimeType":"application/pdf","uri":"tool://result/pdf"},"type":"resource"}`,
			"latin": `{"resource":{"blob":` + data + `,"mimeType":"text/plain","uri":"tool://result/latin"},"type":"resource"}`,
			"bytes": `{"resource":{"blob":"AP8=","mimeType":"application/octet-stream","uri":"tool://result/bytes"},"type":"resource"}`,
			"several": `{"text":"a","type":"text"},` + audio + `,{"resource":{"mimeType":"text/plain","text":"b","uri":"n://1"},"type":"resource"},` +
				`{"name":"n://2","type":"resource_link","uri":"n://2"}`,
		} {
			result, _ := c.call(name, "")
			expect.Equal(t, sortedJSON(result.Content), "["+want+"]")
			expect.Equal(t, c.tools[name].OutputSchema, nil)
		}
	})
}

func TestToolFailuresAreErrorResults(t *testing.T) {
	t.Parallel()
	app := serveTools(t, namedByPath(mcp.Options{}),
		routing.Get("/ok", gives("ok")),
		routing.Get("/missing", failsWith(problem.New(http.StatusNotFound, "no task 7"))),
		routing.Get("/moved", gives(routing.Redirect{URL: "/ok"})),
		routing.Handle("GET", "/same", answersWith(304, "", "")),
		routing.Handle("GET", "/teapot", answersWith(418, "text/plain", "short and stout")),
		routing.Get("/error", failsWith(errors.New("secret one"))),
		routing.Get("/panic", func(context.Context, routing.None) (int, error) { panic("secret two") }),
		routing.Get("/nan", gives(math.NaN())),
		routing.Post("/cut", func(context.Context, routing.None) (routing.File, error) {
			return routing.File{Content: io.MultiReader(strings.NewReader("part"), iotest.ErrReader(errors.New("secret three")))}, nil
		}),
		routing.Handle("GET", "/events", func(c echo.Context) error {
			c.Response().Header().Set("Content-Type", "text/event-stream")
			c.Response().Flush()
			<-c.Request().Context().Done()
			return nil
		}))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		expect.Equal(t, c.fails("missing", ""), `{"title":"Not Found","status":404,"detail":"no task 7"}`)
		expect.Equal(t, c.fails("moved", ""), "303 See Other: not followed; Location: /ok")
		expect.Equal(t, c.fails("same", ""), "304 Not Modified")
		expect.Equal(t, c.fails("teapot", ""), "418 I'm a teapot: short and stout")
		for _, name := range []string{"error", "panic", "nan"} {
			expect.Lacks(t, c.fails(name, "", `"status":500`, `"request_id"`), "secret", "NaN")
		}
		expect.Lacks(t, c.fails("cut", "", `"code":"incomplete"`, "may have completed"), "secret")
		c.fails("events", "", `"code":"incomplete"`)
		c.gives("ok", "", "ok")
		expect.Contains(t, app.log.String(), "secret one", "secret two", "secret three")
	})
}

func TestToolErrorHasOneFormForMCPAndOneForHTTP(t *testing.T) {
	t.Parallel()
	sold := mcp.ToolError{Code: "sold_out", Message: "try blue", Data: map[string]int{"blue": 2}}
	var pointer error = &sold
	const text = `{"error":{"code":"sold_out","message":"try blue","data":{"blue":2}}}`
	passOn := routing.Contribute(routing.NewKey[int]("tx"), gives(1)).Finish(func(_ context.Context, _ int, outcome error) error { return outcome })
	app := serveTools(t, namedByPath(mcp.Options{}),
		routing.Get("/value", failsWith(sold)),
		routing.Get("/finished", failsWith(sold), passOn),
		routing.Get("/wrapped", failsWith(fmt.Errorf("secret: %w", pointer))),
		routing.Get("/status", failsWith(mcp.ToolError{Code: "taken", Message: "no", Status: http.StatusConflict})),
		routing.Get("/cause", failsWith(&problem.Problem{Status: http.StatusForbidden, Cause: sold})),
		routing.Get("/unwritable", failsWith(mcp.ToolError{Code: "x", Data: math.Inf(1)})))
	expect.Must(0, app.server.RegisterProvider(mcp.ToolProvider{Name: "p", Tools: []mcp.CustomTool{mcp.NewTool(toolNamed("custom"), failsWith(sold))}}))

	p := app.Do(http.MethodGet, "/value", nil).Problem(http.StatusUnprocessableEntity)
	expect.Equal(t, p.Code+" "+p.Detail+" "+sortedJSON(p.Extensions), `sold_out try blue {"data":{"blue":2}}`)
	expect.Equal(t, app.Do(http.MethodGet, "/status", nil).Problem(http.StatusConflict).Code, "taken")
	expect.Equal(t, errors.Is(sold, &mcp.ToolError{Code: "sold_out"}), true)
	expect.Equal(t, errors.Is(sold, mcp.ToolError{Code: "taken"}), false)
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		for _, name := range []string{"value", "finished", "wrapped", "custom"} {
			expect.Equal(t, c.fails(name, ""), text)
		}
		expect.Equal(t, c.fails("status", ""), `{"error":{"code":"taken","message":"no"}}`)
		expect.Lacks(t, c.fails("cause", "", `"status":403`), "sold_out")
		c.fails("unwritable", "", `"status":500`)
	})
}

func TestToolResultsOverTheLimitAreRefusedWhole(t *testing.T) {
	t.Parallel()
	const limit = 200
	long := []string{strings.Repeat("x", limit)}
	app := serveTools(t, namedByPath(mcp.Options{MaxResultBytes: limit}),
		routing.Get("/fits", gives(long[0])), routing.Get("/read", gives(long)), routing.Post("/write", gives(long)),
		routing.Post("/refusal", failsWith(mcp.ToolError{Code: "long", Data: long})))
	eachEraClient(t, app.App, func(t *testing.T, c toolClient) {
		c.gives("fits", "", long[0])
		expect.Lacks(t, c.fails("read", "", "result_too_large", "limit of 200 bytes", "narrow the call"), "xxx")
		expect.Lacks(t, c.fails("write", "", `"message":"the call succeeded and must not be repeated`), "xxx")
		expect.Lacks(t, c.fails("refusal", "", "422", "limit of 200 bytes"), "xxx", "succeeded")
	})
}
