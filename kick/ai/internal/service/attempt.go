package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/kick/ai"
)

// An Attempt is one request for a reply. It watches the SDK's exchange with the service, and
// gathers the reply's text.
type Attempt struct {
	service     *Service
	onText      func(string)
	text        strings.Builder
	contentType string
	final       bool // no other attempt may follow
}

func (a *Attempt) run(ctx context.Context, try func(context.Context, *Attempt) (*ai.Reply, error)) (*ai.Reply, *ai.ProviderError) {
	ctx, cancel := context.WithTimeout(ctx, a.service.timeout)
	defer cancel()
	reply, err := try(ctx, a)
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil {
		a.final = true
		return nil, a.service.failure(true, fmt.Errorf("no whole reply came within the Timeout of %v", a.service.timeout))
	}
	if failure, ok := errors.AsType[*ai.ProviderError](err); ok {
		return nil, failure
	}
	return nil, a.service.failure(false, err)
}

// Watch is a middleware for the SDK. A status that is no success is an error here, since the
// SDKs' errors keep the request's headers, and understand only their own maker's bodies.
func (a *Attempt) Watch(r *http.Request, send func(*http.Request) (*http.Response, error)) (*http.Response, error) {
	res, err := send(r)
	if err != nil {
		return nil, a.service.failure(true, err)
	}
	if res.StatusCode >= http.StatusMultipleChoices {
		defer res.Body.Close()
		return nil, a.service.refused(res)
	}
	a.contentType = res.Header.Get("Content-Type")
	res.Body = body{res.Body, a.service}
	return res, nil
}

// A body tells a broken connection from a stream that cannot be understood.
type body struct {
	io.ReadCloser
	service *Service
}

func (b body) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.service.failure(true, fmt.Errorf("the stream broke off: %w", err))
	}
	return n, err
}

// Say adds a piece to the reply's text. What the caller has seen cannot be taken back, so it
// rules out another attempt.
func (a *Attempt) Say(piece string) {
	a.text.WriteString(piece)
	if piece != "" && a.onText != nil {
		a.final = true
		a.onText(piece)
	}
}

// Text returns all that was said.
func (a *Attempt) Text() string { return a.text.String() }

// Unfinished returns the error for a stream that ended without saying that the reply was whole.
func (a *Attempt) Unfinished() error {
	if a.Text() == "" && !strings.HasPrefix(a.contentType, "text/event-stream") {
		return a.service.failure(false, fmt.Errorf("%s answered with %q, not a stream of events: check BaseURL", a.service.URL, a.contentType))
	}
	return a.service.failure(true, fmt.Errorf("the stream broke off: %w", io.ErrUnexpectedEOF))
}

// Reported returns the error for an event in which the service says that it has failed.
func (a *Attempt) Reported(event string) error {
	c := readComplaint([]byte(event))
	return a.service.failure(c.passing(), fmt.Errorf("the stream ended in an error: %s", c))
}
