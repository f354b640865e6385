package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing/fstest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/health"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/routing"
	"github.com/kickgo/kickgo/kick/sse"
	"github.com/kickgo/kickgo/kick/static"
)

func streaming(events int) (*runner, error) {
	lines := fresh(events).order(events).Lines
	stream := sse.Stream[Line]{Run: func(_ context.Context, send func(sse.Event[Line]) error) error {
		for _, line := range lines {
			if err := send(sse.Event[Line]{Name: "line", Data: line}); err != nil {
				return err
			}
		}
		return nil
	}}
	return throughHTTP(calling(routing.Get("/events", returning(stream)), nil, both(counts(events, "event: line"), contains(lines[events-1].Product))))
}

func compressing(orders int) (*runner, error) {
	w := listingOrders(orders).with(middleware.Adapter(middleware.Options{Compression: &middleware.Compress{}}))
	w.header, w.answer = http.Header{"Accept-Encoding": {"gzip"}}, gunzipped(w.answer)
	return throughHTTP(w)
}

func gunzipped(check check) check {
	return func(answer []byte) error {
		r, err := gzip.NewReader(bytes.NewReader(answer))
		if err != nil {
			return err
		}
		plain, err := io.ReadAll(r)
		if err != nil {
			return err
		}
		return check(plain)
	}
}

// downloading asks for the second half of a file.
func downloading(kb int) (*runner, error) {
	text := fresh(kb).text(2 * kb * 1000)
	open := func(context.Context, routing.None) (routing.File, error) {
		return routing.File{Name: "résumé.txt", Content: strings.NewReader(text)}, nil
	}
	r := get("/download", is(text[kb*1000:])).with("Range", fmt.Sprintf("bytes=%d-", kb*1000)).expecting(http.StatusPartialContent)
	return app{routes: []routing.Route{routing.Get("/download", open)}}.serving(r)
}

func revalidating(lines int) (*runner, error) {
	type versioned struct {
		Order
		ETag routing.ETag `json:"etag"`
	}
	r := get("/order", is("")).with("If-None-Match", `"v1"`).expecting(http.StatusNotModified)
	return app{routes: []routing.Route{routing.Get("/order", returning(versioned{fresh(lines).order(lines), "v1"}))}}.serving(r)
}

func servingFile(kb int) (*runner, error) {
	text := fresh(kb).text(kb * 1000)
	files := fstest.MapFS{"terms.txt": {Data: []byte(text)}}
	return app{adapters: []kick.Adapter{static.Adapter(static.Options{Files: files})}}.serving(get("/terms.txt", is(text)))
}

func documented(routes int) (app, request) {
	return amongTools(routes).with(openapi.Adapter(openapi.Options{})).app, get("/openapi.json", counts(routes, `"operationId"`))
}

func servingOpenAPI(routes int) (*runner, error) {
	app, document := documented(routes)
	return app.serving(document)
}

func probing(checks int) (*runner, error) {
	healthy := many(checks, func() kick.Adapter { return kick.Hooks{Health: func(context.Context) error { return nil }} })
	return app{adapters: append(healthy, health.Adapter(health.Options{}))}.serving(get("/health/ready", contains(`"ok"`)))
}
