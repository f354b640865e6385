package main

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/kickgo/kickgo/bench/internal/rpc"
)

// A habit is one way of being a slow client.
type habit struct {
	name    string
	clients int  // at full size
	most    int  // bytes that the server may hold for each
	churn   bool // it needs notices to be sent
	// hold calls ready once the server has its request. It never hangs up before ctx ends.
	hold func(ctx context.Context, c slowClient, ready func()) error
}

type slowClient struct {
	client
	server   *server
	protocol protocol
}

const drip = 100 * time.Millisecond

var habits = []habit{
	{"drip their headers", 100, 100e3, false, dripHeaders},
	{"declare 32 MiB of JSON and drip it", 100, 250e3, false, dripBody("/import", "application/json", `{"text":"`)},
	{"do so to the MCP endpoint", 100, 250e3, false, dripBody(rpc.Endpoint, "application/json", `{"jsonrpc":"`)},
	{"upload 1 MiB of 32 and drip the rest", 100, 500e3, false, dripBody("/upload", "multipart/form-data; boundary=b",
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n"+strings.Repeat(filler, 256))},
	{"sip a response of 6 MiB", 10, 15e6, false, reading(256, func(ctx context.Context, c client) *reply {
		return c.send(ctx, http.MethodGet, "/large", "")
	})},
	{"leave a tool result of 6 MiB unread", 10, 30e6, false, reading(0, func(ctx context.Context, c client) *reply {
		return c.modern().call(ctx, 1, "large", "{}")
	})},
	{"leave endless events unread", 50, 150e3, false, reading(0, func(ctx context.Context, c client) *reply {
		return c.send(ctx, http.MethodGet, "/events", "")
	})},
	{"leave endless progress unread", 50, 150e3, false, reading(0, func(ctx context.Context, c client) *reply {
		return c.modern().call(ctx, 1, "flood", noteOf("go"))
	})},
	{"leave a busy listen stream unread", 25, 750e3, true, reading(0, func(ctx context.Context, c client) *reply {
		return c.modern().listen(ctx, churned()...)
	})},
	{"leave a busy session's stream unread", 25, 750e3, true, reading(0, func(ctx context.Context, c client) *reply {
		session, err := c.begin(ctx, rpc.Handshake)
		if err != nil {
			return &reply{err: err}
		}
		return session.listen(ctx, churned()...)
	})},
}

// A tap is a reader of one byte at each drip, until its context ends.
type tap struct {
	context.Context
	opened func()
}

func (t tap) Read(p []byte) (int, error) {
	t.opened()
	return copy(p, "x"), pause(t, drip)
}

func dripHeaders(ctx context.Context, c slowClient, ready func()) error {
	config, opening := c.server.tlsConfig(), "GET /notes/1 HTTP/1.1\r\nHost: localhost\r\nPadding: "
	if c.protocol == http2 {
		// The preface, empty settings, and the head of a frame of 8 KiB of headers.
		config.NextProtos, opening = []string{"h2"}, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"+"\x00\x00\x00\x04\x00\x00\x00\x00\x00"+"\x00\x20\x00\x01\x04\x00\x00\x00\x01"
	}
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", c.server.addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, _ = io.Copy(conn, io.MultiReader(strings.NewReader(opening), tap{ctx, ready})) // it fails when the server hangs up
	<-ctx.Done()
	return nil
}

func dripBody(path, contentType, opening string) func(context.Context, slowClient, func()) error {
	return func(ctx context.Context, c slowClient, ready func()) error {
		r := c.with("Content-Type", contentType).stream(ctx, http.MethodPost, path, io.MultiReader(strings.NewReader(opening), tap{ctx, ready}), largeBody)
		defer r.hangUp()
		if r.err == nil && r.status() != http.StatusRequestTimeout { // a client that is still writing may see only the end of its connection
			return fmt.Errorf("the body was not waited for: %w", r.is(http.StatusRequestTimeout))
		}
		ready()
		<-ctx.Done()
		return nil
	}
}

// reading takes so many bytes of a response at each drip.
func reading(sip int64, ask func(context.Context, client) *reply) func(context.Context, slowClient, func()) error {
	return func(ctx context.Context, c slowClient, ready func()) error {
		r := ask(ctx, c.client)
		defer r.hangUp()
		if r.status() != ok {
			return r.is(ok)
		}
		for ready(); pause(ctx, drip) == nil; {
			_, _ = io.CopyN(io.Discard, r.res.Body, sip) // it fails when the server hangs up
		}
		return nil
	}
}
