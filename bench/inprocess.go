package main

import (
	"context"
	"io"
	"net/http"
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
	template := r.incoming(context.Background())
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

// A transport turns a request into the operation that sends it and checks its answer.
type transport func(request) func() error

func inApp(handler http.Handler) transport {
	return func(r request) func() error { return sender(handler, r) }
}

func shutDown(handler http.Handler) {
	if app, ok := handler.(*kick.App); ok {
		_ = app.Shutdown(context.Background())
	}
}

// once sends a request that sets a case up, and returns the response's header.
func once(handler http.Handler, r request) (header http.Header, err error) {
	err = sender(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		handler.ServeHTTP(w, req)
		header = w.Header()
	}), r)()
	return header, err
}
