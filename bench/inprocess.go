package main

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/kickgo/kickgo/kick"
)

// A recorder is the least that a handler needs to answer into.
type recorder struct {
	header http.Header
	status int
	body   []byte
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
func (r *recorder) Flush()                 {}

func (r *recorder) Write(p []byte) (int, error) {
	r.body = append(r.body, p...)
	return len(p), nil
}

func inProcess(name string, build func() (http.Handler, error), r request) contender {
	return contender{name, func() (*runner, error) {
		handler, err := build()
		return &runner{run: repeat(sender(handler, r)), stop: func() { shutDown(handler) }}, err
	}}
}

// sender calls a server's ServeHTTP. The request and the recorder are reused, so that the
// time and the bytes are the server's own.
func sender(handler http.Handler, r request) func() error {
	template := httptest.NewRequestWithContext(context.Background(), r.method, "http://localhost"+r.path, nil)
	template.Header, template.ContentLength = r.header.Clone(), int64(len(r.body))
	var req http.Request
	var text strings.Reader
	body, w, c := io.NopCloser(&text), &recorder{header: http.Header{}}, &checker{request: r}
	return func() error {
		if req = *template; r.body != "" {
			text.Reset(r.body)
			req.Body = body
		}
		clear(w.header)
		w.status, w.body = http.StatusOK, w.body[:0]
		handler.ServeHTTP(w, &req)
		return c.verify(w.status, w.body)
	}
}

func shutDown(handler http.Handler) {
	if app, ok := handler.(*kick.App); ok {
		_ = app.Shutdown(context.Background())
	}
}

// fetching calls App.Fetch, as a user's code would.
func fetching(build func() (http.Handler, error), r request) contender {
	return contender{"Kick", func() (*runner, error) {
		app, err := build()
		c := &checker{request: r}
		return &runner{stop: func() { shutDown(app) }, run: repeat(func() error {
			req, err := http.NewRequestWithContext(context.Background(), r.method, r.path, strings.NewReader(r.body))
			if err != nil {
				return err
			}
			req.Header = r.header
			res, err := app.(*kick.App).Fetch(req)
			if err != nil {
				return err
			}
			defer res.Body.Close()
			answer, err := io.ReadAll(res.Body)
			if err != nil {
				return err
			}
			return c.verify(res.StatusCode, answer)
		})}, err
	}}
}

// booting boots an app, lists its tools once so that nothing is left undone, and shuts it down.
func booting(routes int) contender {
	list := modern("tools/list", "", "", contains(`"list_tasks"`))
	return contender{"Kick", func() (*runner, error) {
		return &runner{stop: func() {}, run: repeat(func() error {
			app, err := kickServer(shape{tools: routes})
			if err != nil {
				return err
			}
			defer shutDown(app)
			return sender(app, list)()
		})}, nil
	}}
}
