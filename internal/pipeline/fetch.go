package pipeline

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
)

var traceHeaders = []string{"Traceparent", "Tracestate"}

// Fetch runs r through the app without a socket. It returns once the response has begun.
func (e *Engine) Fetch(r *http.Request) (*http.Response, error) {
	if r.URL == nil {
		return nil, errors.New("kick: the request has no URL")
	}
	if err := r.Context().Err(); err != nil {
		closeBody(r)
		return nil, err
	}
	ctx, cancel := context.WithCancel(r.Context())
	x, parent := &Exchange{Context: ctx, inner: true}, From(ctx)
	if parent != nil && parent.Route.Engine != e {
		parent = nil
	}
	x.adopt(e, r, parent)

	w := &fetchWriter{header: http.Header{}, begun: make(chan struct{}), ctx: ctx, cancel: cancel}
	w.response = &http.Response{Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: r, ContentLength: -1}
	go func() {
		whole := false
		defer context.AfterFunc(e.alive, cancel)()
		stop := context.AfterFunc(ctx, func() { closeBody(r) }) // frees a handler that waits for more of it
		defer func() {                                          // also on runtime.Goexit, which t.Fatal in a handler causes
			if stop() {
				closeBody(r)
			}
			w.end(whole)
		}()
		whole = e.route(x, w, parent != nil)
	}()
	select {
	case <-w.begun:
		if w.err != nil {
			return nil, w.err
		}
		return w.response, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func closeBody(r *http.Request) {
	if r.Body != nil {
		_ = r.Body.Close()
	}
}

// adopt turns a client's request into the one that a server would see.
func (x *Exchange) adopt(e *Engine, r *http.Request, parent *Exchange) {
	x.request = *r.Clone(x)
	in := &x.request
	in.Method, in.Host = cmp.Or(in.Method, http.MethodGet), cmp.Or(in.Host, in.URL.Host)
	if in.Header == nil {
		in.Header = http.Header{}
	}
	if in.Body == nil {
		in.Body = http.NoBody
	} else if in.Body != http.NoBody && in.ContentLength == 0 {
		in.ContentLength = -1
	}
	if in.URL.Scheme == "https" && in.TLS == nil {
		in.TLS = &tls.ConnectionState{HandshakeComplete: true}
	}
	in.URL.Scheme, in.URL.Host, in.URL.User, in.URL.Fragment = "", "", nil, ""
	if !strings.HasPrefix(in.URL.Path, "/") {
		in.URL.Path, in.URL.RawPath = "/"+in.URL.Path, ""
	}
	in.RequestURI = in.URL.RequestURI()

	maker := Client{Scheme: "http", Host: "localhost", Addr: netip.AddrFrom4([4]byte{127, 0, 0, 1})}
	if parent != nil {
		maker, x.id, x.Verified = parent.Client, parent.id, parent.Verified
		for _, name := range traceHeaders {
			if values := parent.request.Header[name]; values != nil && in.Header[name] == nil {
				in.Header[name] = values[:len(values):len(values)]
			}
		}
	}
	if x.Client = e.Resolve(in, false); x.Client.Host == "" {
		x.Client.Scheme, x.Client.Host = maker.Scheme, maker.Host
	}
	if in.RemoteAddr == "" {
		x.Client.Addr, in.RemoteAddr = maker.Addr, maker.RemoteAddr()
	}
}

// RemoteAddr returns the client's address as http.Request holds it.
func (c Client) RemoteAddr() string { return netip.AddrPortFrom(c.Addr, 0).String() }

// A fetchWriter holds a short response back until it is whole, as net/http does, and
// streams a long or flushed one through a pipe.
type fetchWriter struct {
	header   http.Header
	response *http.Response
	held     []byte
	pipe     *io.PipeWriter
	begun    chan struct{}
	err      error

	ctx    context.Context
	cancel context.CancelFunc
	stop   func() bool
}

func (w *fetchWriter) Header() http.Header { return w.header }

func (w *fetchWriter) WriteHeader(status int) {
	if w.response.StatusCode == 0 && status >= http.StatusOK {
		w.response.StatusCode, w.response.Header = status, w.header.Clone()
		w.response.Status = strconv.Itoa(status) + " " + http.StatusText(status)
	}
}

func (w *fetchWriter) Write(p []byte) (int, error) {
	const hold = 64 << 10
	w.WriteHeader(http.StatusOK)
	if status := w.response.StatusCode; status == http.StatusNoContent || status == http.StatusNotModified {
		return 0, http.ErrBodyNotAllowed
	}
	if w.response.Request.Method == http.MethodHead {
		return len(p), nil
	}
	if w.pipe == nil && len(w.held)+len(p) <= hold {
		w.held = append(w.held, p...)
		return len(p), nil
	}
	w.Flush()
	return w.pipe.Write(p)
}

func (w *fetchWriter) Flush() {
	if w.pipe != nil {
		return
	}
	w.WriteHeader(http.StatusOK)
	reader, writer := io.Pipe()
	w.pipe, w.stop = writer, context.AfterFunc(w.ctx, func() { writer.CloseWithError(w.ctx.Err()) })
	w.begin(&fetchBody{held: w.held, rest: reader, cancel: w.cancel})
}

func (w *fetchWriter) begin(body *fetchBody) {
	if _, set := w.response.Header["Content-Type"]; !set && len(w.held) > 0 {
		w.response.Header.Set("Content-Type", http.DetectContentType(w.held))
	}
	if length, err := strconv.ParseInt(w.response.Header.Get("Content-Length"), 10, 64); err == nil {
		w.response.ContentLength = length
	}
	w.response.Body = body
	close(w.begun)
}

func (w *fetchWriter) end(whole bool) {
	defer w.cancel()
	var err error
	if !whole {
		err = fmt.Errorf("kick: the response was cut short: %w", io.ErrUnexpectedEOF)
	}
	switch {
	case w.pipe != nil:
		w.stop()
		w.pipe.CloseWithError(cmp.Or(w.ctx.Err(), err))
	case err != nil || w.ctx.Err() != nil:
		w.err = cmp.Or(w.ctx.Err(), err)
		close(w.begun)
	default:
		w.WriteHeader(http.StatusOK)
		w.response.ContentLength = int64(len(w.held))
		w.begin(&fetchBody{held: w.held, cancel: w.cancel})
	}
}

type fetchBody struct {
	held   []byte
	rest   *io.PipeReader // nil if held is everything
	cancel context.CancelFunc
}

func (b *fetchBody) Read(p []byte) (int, error) {
	switch {
	case len(b.held) > 0:
		n := copy(p, b.held)
		b.held = b.held[n:]
		return n, nil
	case b.rest == nil:
		return 0, io.EOF
	}
	return b.rest.Read(p)
}

// Close cancels the request, as hanging up would.
func (b *fetchBody) Close() error {
	b.cancel()
	return nil
}
