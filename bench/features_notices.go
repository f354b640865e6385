package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

const stockURI = "shop://stock"

var stock = routing.Get("/stock", returning(Count{7}), mcp.Resource{URI: stockURI})

// notifying is the time from one update until every subscriber has been sent its notice.
func notifying() (rows []benchCase) {
	for _, n := range []int{1, 1000} {
		rows = append(rows, benchCase{name: named("update notice, # listening", n), contenders: []contender{
			{viaMCP.name, func() (*runner, error) { return notices(n, listen) }},
			{viaSession.name, func() (*runner, error) { return notices(n, subscribe) }},
		}})
	}
	return rows
}

func notices(streams int, subscribe subscription) (*runner, error) {
	return app{routes: []routing.Route{stock}}.run(func(app *kick.App) (func() error, error) { return updating(app, app, streams, subscribe) })
}

// A subscription returns the request for a stream of notices, and a text that shows it is open.
type subscription func(*kick.App) (stream request, open string, err error)

func listen(*kick.App) (request, string, error) {
	return modern("subscriptions/listen", "", `"notifications":{"resourceSubscriptions":["`+stockURI+`"]},`, nil), "acknowledged", nil
}

func subscribe(app *kick.App) (request, string, error) {
	session, err := openSession(app, "2025-11-25", nil)
	if err == nil {
		_, err = once(app, post(envelope(1, "resources/subscribe", object{"uri": stockURI}), contains(`"result"`)).withAll(session))
	}
	return get(endpoint, nil).withAll(session), ": ok", err
}

// updating opens n streams on reader, which last until it shuts down. It returns the operation
// that makes an update on writer, and waits for them all.
func updating(writer, reader *kick.App, n int, subscribe subscription) (func() error, error) {
	heard := make(chan struct{}, n)
	for range n {
		r, open, err := subscribe(reader)
		if err != nil {
			return nil, err
		}
		stream, w := r.incoming(context.Background()), &recorder{header: http.Header{}}
		stream.Body = io.NopCloser(strings.NewReader(r.body))
		go reader.ServeHTTP(tap{w, func(event []byte) {
			w.body = w.body[:0] // the stream has no end
			if bytes.Contains(event, []byte(open)) || bytes.Contains(event, []byte(`"uri":"`+stockURI+`"`)) {
				heard <- struct{}{}
			}
		}}, stream)
	}
	if err := await(heard, n); err != nil {
		return nil, err
	}
	server, err := di.Resolve[*mcp.Server](writer.Container())
	return func() error {
		server.ResourceUpdatedOn("", stockURI)
		return await(heard, n)
	}, err
}

func await(heard <-chan struct{}, n int) error {
	timeout := time.NewTimer(time.Minute)
	defer timeout.Stop()
	for range n {
		select {
		case <-heard:
		case <-timeout.C:
			return errors.New("a stream was sent nothing for a minute")
		}
	}
	return nil
}
