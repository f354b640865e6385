// Package limits tests the table in docs/limits.md, against a server whose memory the kernel
// caps. The package itself is the app that this server runs, with every limit at its default.
package limits

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

const (
	// MemoryCap is how much memory the server may map besides what it starts with.
	MemoryCap = 256 << 20
	// UploadLimit is the body limit of the tool upload, which is the largest of any tool.
	UploadLimit = 3 << 20
	// Done is the answer of a route that has nothing else to say.
	Done = "all done"
)

type document struct {
	Text    string         `json:"text"`
	Email   string         `json:"email" validate:"omitempty,email"`
	Count   int            `json:"count"`
	Float   float64        `json:"float"`
	Bytes   []byte         `json:"bytes"`
	Numbers []int          `json:"numbers" validate:"dive,min=0"`
	Unique  []string       `json:"unique" validate:"unique"`
	Rows    []row          `json:"rows" validate:"unique=ID"`
	Wide    []wide         `json:"wide"`
	Map     map[string]int `json:"map"`
	Any     any            `json:"any"`
	In      *document      `json:"in"`
}

type row struct {
	ID   int  `json:"id"`
	Open bool `json:"open"`
}

type wide struct {
	Room [4096]byte `json:"-"`
}

type query struct {
	V []string `query:"v"`
}

type form struct {
	V []string `form:"v"`
}

type upload struct {
	V     []string         `form:"v"`
	Files []routing.Upload `form:"files" upload:"maxsize=2MiB"`
}

type archive struct {
	File routing.Upload `form:"file" upload:"maxsize=300MiB"`
}

type cookie struct {
	Theme string `cookie:"theme" validate:"required"`
}

type note struct {
	ID string `path:"id"`
}

type size struct {
	N int `query:"n"`
}

type controller struct{}

func (controller) Routes() []routing.Route {
	tool := func(name string) mcp.Tool { return mcp.Tool{Name: name, Description: "For tests."} }
	given := tool("given")
	given.InputSchema = json.RawMessage(`{"type":"object","properties":{"unique":{"type":"array","uniqueItems":true,"items":{"type":"string"}}}}`)
	return []routing.Route{
		routing.Post("/json", take[document], tool("json")),
		routing.Post("/given", take[document], given),
		routing.Get("/query", take[query], tool("query"), mcp.Resource{URI: "query://all{?v}"}),
		routing.Post("/form", take[form], tool("form")),
		routing.Post("/upload", take[upload], tool("upload"), routing.BodyLimit(UploadLimit)),
		routing.Post("/archive", take[archive], routing.BodyLimit(1<<30)),
		routing.Get("/cookie", take[cookie]),
		routing.Get("/notes/:id", take[note], mcp.Resource{URI: "notes://{id}"}),
		routing.Get("/text", text, tool("text")),
		routing.Get("/rows", rows, tool("rows")),
		routing.Handle("GET", "/flood", flood, tool("flood")),
		routing.Get("/memory", memory, tool("memory")),
		routing.Post("/hoard", hoard),
	}
}

// Boot returns the app, with its MCP endpoint at /mcp.
func Boot() (*kick.App, error) {
	module := kick.Module{Name: "limits", Controllers: []kick.Mount{kick.Controller("/", func() controller { return controller{} })}}
	config := kick.Config{Addr: "127.0.0.1:0", Prefix: kick.NoPrefix, Version: kick.NoVersion, NoRequestLog: true}
	announce := kick.Hooks{AfterStart: func(_ context.Context, app *kick.App) error {
		_, err := fmt.Println(app.URL())
		return err
	}}
	return config.Bootstrap([]kick.Module{module}, mcp.Adapter(mcp.Options{Name: "limits", Path: "/mcp"}), announce)
}

func take[In any](context.Context, In) (string, error) { return Done, nil }

// text answers with exactly N bytes.
func text(_ context.Context, in size) (string, error) {
	return Done + strings.Repeat(" ", in.N-len(Done)), nil
}

func rows(_ context.Context, in size) ([]row, error) { return make([]row, in.N), nil }

// flood writes for as long as it may.
func flood(c echo.Context) error {
	for piece := make([]byte, 32<<10); ; {
		if _, err := c.Response().Write(piece); err != nil {
			return nil //nolint:nilerr // the response has begun
		}
	}
}

// memory says how many bytes the server has allocated since it began.
func memory(context.Context, routing.None) (string, error) {
	runtime.GC() // twice, to empty the pools
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return fmt.Sprintf("(%d)", stats.TotalAlloc), nil
}

// hoard holds N bytes at once, as a server without limits would.
func hoard(_ context.Context, in size) (string, error) {
	runtime.KeepAlive(make([]byte, in.N))
	return Done, nil
}
