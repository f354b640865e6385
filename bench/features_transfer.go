package main

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing/fstest"

	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
	"github.com/kickgo/kickgo/kick/static"
)

type attachment struct {
	File routing.Upload `form:"file" upload:"maxsize=16MiB,types=application/pdf"`
}

func attach(_ context.Context, in attachment) (Count, error) {
	size, err := io.Copy(io.Discard, in.File.Content)
	return Count{int(size)}, err
}

func watchTasks(_ context.Context, in pageQuery) (sse.Stream[Task], error) {
	return sse.Stream[Task]{Run: func(_ context.Context, send func(sse.Event[Task]) error) error {
		for _, task := range manyTasks.Items[:in.Size] {
			if err := send(sse.Event[Task]{Name: "task", Data: task}); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

type versioned struct {
	Count int          `json:"count"`
	ETag  routing.ETag `json:"etag"`
}

// transferCases are uploads, server-sent events, downloads, ETags and static files.
func transferCases() []benchCase {
	pdf := func(size int) string { return "%PDF-" + strings.Repeat("x", size-len("%PDF-")) }
	script := strings.Repeat("start();", 1<<17)
	build := func() (http.Handler, error) {
		files := fstest.MapFS{"index.html": {Data: []byte("<h1>Tasks</h1>")}, "app.js": {Data: []byte(script)}}
		return boot(moduleOf(
			routing.Post("/files", attach, routing.BodyLimit(17<<20), mcp.Tool{Name: "attach", Description: "A case of the benchmark."}),
			routing.Get("/events/:size", watchTasks),
			routing.Get("/versioned", func(context.Context, routing.None) (versioned, error) { return versioned{1, "v1"}, nil }),
			routing.Get("/download", func(context.Context, routing.None) (routing.File, error) {
				return routing.File{Name: "résumé.js", Content: strings.NewReader(script)}, nil
			}),
		), mcp.Adapter(mcp.Options{Name: "bench", Path: endpoint}), static.Adapter(static.Options{Files: files, SPA: true}))
	}
	on := func(name string, r request) benchCase {
		return benchCase{name: name, contenders: []contender{inProcess(kickName, build, r)}}
	}
	get := func(path string, status int, want string) request {
		return httpRequest(http.MethodGet, path, "", status, contains(want))
	}
	upload := func(size int) request {
		body := "--edge\r\nContent-Disposition: form-data; name=file; filename=a.pdf\r\n\r\n" + pdf(size) + "\r\n--edge--\r\n"
		return httpRequest(http.MethodPost, "/files", body, http.StatusOK, equals(Count{size})).with("Content-Type", "multipart/form-data; boundary=edge")
	}
	return []benchCase{
		on("upload, 4 KiB", upload(4<<10)),
		on("upload, 16 MiB", upload(16<<20)),
		on("upload as a call, 128 KiB", call("attach", encode(map[string][]byte{"file": []byte(pdf(128 << 10))}), returns(Count{128 << 10}))),
		on("server-sent events, 1", get("/events/1", http.StatusOK, "event: task")),
		on("server-sent events, 1,000", get("/events/1000", http.StatusOK, "Task number 1000 of")),
		on("download, a range of 1 KiB", get("/download", http.StatusPartialContent, "start();").with("Range", "bytes=1024-2047")),
		on("ETag, answered with 304", get("/versioned", http.StatusNotModified, "").with("If-None-Match", `"v1"`)),
		on("static page of a single-page app", get("/tasks/7", http.StatusOK, "<h1>").with("Accept", "text/html")),
		on("static file, 1 MiB", get("/app.js", http.StatusOK, script)),
	}
}
