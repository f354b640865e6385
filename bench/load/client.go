package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
)

// A protocol is a version of HTTP. Kick serves HTTP/2 only over TLS.
type protocol string

const (
	http1 protocol = "HTTP/1.1"
	http2 protocol = "HTTP/2"
)

// A client has its own connections to one server.
type client struct {
	*http.Transport
	url    string
	header http.Header
}

func newClient(url string) client {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	return client{&http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}, url, header}
}

func (s *server) client(p protocol) client {
	if s.roots == nil {
		return newClient("http://" + s.addr)
	}
	c := newClient("https://" + s.addr)
	c.TLSClientConfig, c.Protocols = s.tlsConfig(), new(http.Protocols)
	c.Protocols.SetHTTP1(p == http1)
	c.Protocols.SetHTTP2(p == http2)
	c.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 64 << 10}
	return c
}

func (s *server) tlsConfig() *tls.Config {
	return &tls.Config{RootCAs: s.roots, MinVersion: tls.VersionTLS13, CurvePreferences: []tls.CurveID{tls.X25519}}
}

func (c client) with(name, value string) client {
	c.header = maps.Clone(c.header)
	c.header[name] = []string{value}
	return c
}

func (c client) as(token string) client { return c.with("Authorization", "Bearer "+token) }

func (c client) send(ctx context.Context, method, path, body string) *reply {
	return c.stream(ctx, method, path, strings.NewReader(body), len(body))
}

func (c client) stream(ctx context.Context, method, path string, body io.Reader, declared int) *reply {
	req, err := http.NewRequestWithContext(ctx, method, c.url+path, body)
	if err != nil {
		return &reply{err: err}
	}
	req.Header, req.ContentLength = c.header, int64(declared)
	res, err := c.RoundTrip(req) //nolint:bodyclose // the reply does
	return &reply{res: res, err: err}
}

// A reply is a response that has yet to be read, or the reason why none came.
type reply struct {
	res   *http.Response
	lines *bufio.Reader
	err   error
}

func (r *reply) status() int {
	if r.res == nil {
		return 0
	}
	return r.res.StatusCode
}

func (r *reply) hangUp() {
	if r.res != nil {
		_ = r.res.Body.Close()
	}
}

// rest reads to the end.
func (r *reply) rest() (string, error) {
	defer r.hangUp()
	if r.err != nil {
		return "", r.err
	}
	var from io.Reader = r.res.Body
	if r.lines != nil {
		from = r.lines
	}
	text, err := io.ReadAll(from)
	return string(text), err
}

// is reads to the end, and checks the status and that the body has each part.
func (r *reply) is(status int, parts ...string) error {
	text, err := r.rest()
	if err == nil && r.status() != status {
		return fmt.Errorf("got status %d, not %d: %.300s", r.status(), status, text)
	}
	for _, part := range parts {
		if err == nil && !strings.Contains(text, part) {
			return fmt.Errorf("the answer lacks %.100s: %.300s", part, text)
		}
	}
	return err
}

// await reads a stream up to the first line that has part, and returns that line.
func (r *reply) await(part string) (string, error) {
	if r.status() != http.StatusOK {
		return "", r.is(http.StatusOK)
	}
	if r.lines == nil {
		r.lines = bufio.NewReader(r.res.Body)
	}
	for {
		line, err := r.lines.ReadString('\n')
		if strings.Contains(line, part) {
			return strings.TrimPrefix(line, "data: "), nil
		} else if err != nil {
			return "", fmt.Errorf("the stream ended before %.100s: %w", part, err)
		}
	}
}

func (r *reply) hears(part string) error {
	_, err := r.await(part)
	return err
}

// share has some workers do the jobs from 0 up to count, and stops at the first error.
func share(ctx context.Context, workers, count int, do func(ctx context.Context, worker, job int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(errors.New("the jobs are done"))
	var next atomic.Int64
	var wg sync.WaitGroup
	for worker := range workers {
		wg.Go(func() {
			for job := int(next.Add(1)) - 1; job < count && ctx.Err() == nil; job = int(next.Add(1)) - 1 {
				if err := do(ctx, worker, job); err != nil {
					fail(err)
				}
			}
		})
	}
	wg.Wait()
	return context.Cause(ctx)
}
