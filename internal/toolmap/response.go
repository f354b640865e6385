package toolmap

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/problem"
)

// A Response is what came of a call. Release it when done with its body.
type Response struct {
	Status  int
	Failure error // what the route failed with, if it did

	TimedOut bool // the handler may still be running
	TooLarge bool // the body is incomplete
	Broken   bool // likewise, because the handler failed part way
	// Encoded says that the body is JSON from Kick's own encoder, and so valid and on one line.
	Encoded bool

	header http.Header
	body   *jsonx.Buffer
	limit  int
	stop   context.CancelFunc // ends a raw handler's request
}

// refuse makes res the answer that a route gives to err, which is a problem.
func (res *Response) refuse(err error) *Response {
	p, _ := problem.From(err)
	res.Status, res.Failure, res.body.Bytes = p.Status, err, res.body.Bytes[:0]
	res.header["Content-Type"] = []string{problem.ContentType}
	_ = jsonx.Write(res.body, p) // it has no extension that has not been encoded before
	return res
}

// Body returns the bytes that the route sent.
func (res *Response) Body() []byte { return res.body.Bytes }

// Header returns the headers that the route sent.
func (res *Response) Header() http.Header { return res.header }

// MediaType returns the media type of the body, which is sniffed if the route named none.
func (res *Response) MediaType() string {
	contentType := input.ContentType(res.header)
	if contentType == "" {
		contentType = http.DetectContentType(res.Body())
	}
	media, _ := input.MediaType(contentType)
	return media
}

// Release recycles the body.
func (res *Response) Release() {
	res.body.Release()
	res.body = nil
}

// A recorder is a Response as the route sees it.
type recorder Response

var (
	errTooLarge = errors.New("the response is too large for a tool result")
	errNoStream = errors.New("a tool result cannot be an event stream, or be written after its handler has returned")
)

func (r *recorder) Header() http.Header { return r.header }

func (r *recorder) WriteHeader(status int) {
	if r.Status != 0 || status < http.StatusOK {
		return
	}
	r.Status, r.Broken = status, strings.HasPrefix(input.ContentType(r.header), "text/event-stream")
	if r.Broken && r.stop != nil {
		r.stop()
	}
}

func (r *recorder) Write(p []byte) (int, error) {
	r.WriteHeader(http.StatusOK)
	if r.body == nil || r.Broken {
		return 0, errNoStream
	}
	if r.TooLarge = r.TooLarge || len(r.body.Bytes)+len(p) > r.limit; r.TooLarge {
		return 0, errTooLarge
	}
	return r.body.Write(p)
}

func (r *recorder) Flush() {}
