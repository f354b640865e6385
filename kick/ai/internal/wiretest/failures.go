package wiretest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

var noRetries = service.Settings{MaxRetries: -1}

// Failures checks what the provider does when its service fails or its caller leaves. An SDK
// may send a key by another path over plain HTTP, so both are tried.
func (f Format) Failures(t *testing.T) {
	local := f
	local.local = true
	t.Run("https", f.failures)
	t.Run("local http", local.failures)
}

func (f Format) failures(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"429 and 5xx are retried with the same request":   f.retried,
		"retries are bounded":                             f.bounded,
		"a failure that will not pass is not retried":     f.lasting,
		"a long wait is left to the caller":               f.longWait,
		"a stream that ends at any event is an error":     f.endsEarly,
		"a dropped connection is an error":                f.dropped,
		"a stream that fails before its text is retried":  f.failsSilent,
		"text that the caller has seen is never repeated": f.failsAloud,
		"an answer that is no stream names the base URL":  f.noStream,
		"cancelling hangs up":                             f.cancelled,
		"a stalled stream times out":                      f.stalled,
		"no error holds the key":                          f.keyInErrors,
		"a redirect is not followed":                      f.redirected,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func (f Format) busy(status int) http.HandlerFunc {
	return Status(status, f.Failure("try later"), "Retry-After-Ms", "1", "Request-Id", "req_7")
}

func (f Format) retried(t *testing.T) {
	p, server := f.Start(t, service.Settings{MaxRetries: 4}, f.busy(429), f.busy(500), f.busy(503), f.busy(529), Stream(f.Answer("Hi")...))
	expect.DeepEqual(t, Succeeds(t, p, Hello()).Message.Text, "Hi")
	sent := server.Requests()
	expect.DeepEqual(t, len(sent), 5)
	expect.DeepEqual(t, sent[4].Body, sent[0].Body)
}

func (f Format) bounded(t *testing.T) {
	for retries, requests := range map[int]int{0: 3, 1: 2, -1: 1} {
		p, server := f.Start(t, service.Settings{MaxRetries: retries}, f.busy(429), f.busy(429), f.busy(429))
		err := Fails(t, p, Hello())
		expect.DeepEqual(t, []any{err.Provider, err.Status, err.Retryable, err.RetryAfter}, []any{f.Name, 429, true, time.Millisecond})
		expect.Contains(t, err.Error(), "429", "try later", "req_7")
		expect.DeepEqual(t, len(server.Requests()), requests)
	}
}

func (f Format) lasting(t *testing.T) {
	for status, step := range map[int]http.HandlerFunc{
		400: Status(400, f.Failure("no good")),
		403: Status(403, "<html>\n no good"+strings.Repeat(" <br>", 50_000), "Content-Type", "text/html"),
		404: Status(404, `{"error":"no good"}`),
		422: Status(422, `{"object":"error","message":"no good","code":422}`),
		429: Status(429, `{"error":{"message":"no good","type":"insufficient_quota","code":"insufficient_quota"}}`),
		500: Status(500, f.Failure("no good"), "X-Should-Retry", "false"),
	} {
		p, _ := f.Start(t, service.Settings{}, step)
		err := Fails(t, p, Hello())
		expect.DeepEqual(t, []any{err.Status, err.Retryable, len(err.Error()) < 1000}, []any{status, false, true})
		expect.Contains(t, err.Error(), "no good")
	}
}

func (f Format) longWait(t *testing.T) {
	for _, wait := range []string{"3600", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)} {
		p, _ := f.Start(t, service.Settings{}, Status(429, f.Failure("try later"), "Retry-After", wait))
		err := Fails(t, p, Hello())
		expect.DeepEqual(t, []any{err.Retryable, err.RetryAfter.Round(time.Hour)}, []any{true, time.Hour})
	}
}

func (f Format) endsEarly(t *testing.T) {
	for _, events := range [][]string{f.Answer("It ", "is"), f.Calls(twoCalls...)} {
		for n := range len(events) - f.Tail {
			p, _ := f.Start(t, noRetries, Stream(events[:n]...))
			err := Fails(t, p, Hello())
			expect.DeepEqual(t, []any{n, err.Status, err.Retryable, errors.Is(err, io.ErrUnexpectedEOF)}, []any{n, 0, true, true})
		}
	}
}

func (f Format) dropped(t *testing.T) {
	events := f.Answer("It ", "is")
	for _, n := range []int{0, 2} {
		p, _ := f.Start(t, noRetries, func(w http.ResponseWriter, r *http.Request) {
			Stream(events[:n]...)(w, r)
			panic(http.ErrAbortHandler)
		})
		expect.DeepEqual(t, Fails(t, p, Hello()).Retryable, true)
	}
	p, _ := f.Start(t, service.Settings{}, Stream(events[0], events[1][:len(events[1])-5]))
	expect.Contains(t, Fails(t, p, Hello()).Error(), "reading the stream")
}

func (f Format) failsSilent(t *testing.T) {
	p, _ := f.Start(t, service.Settings{}, Stream(f.Answer()[0], f.Overloaded("too busy")), Stream(f.Answer("Hi")...))
	expect.DeepEqual(t, Succeeds(t, p, Hello()).Message.Text, "Hi")
}

func (f Format) failsAloud(t *testing.T) {
	p, _ := f.Start(t, service.Settings{}, Stream(append(f.Answer("It ")[:2], f.Overloaded("too busy"))...))
	req, heard := Hello(), ""
	req.OnText = func(piece string) { heard += piece }
	err := Fails(t, p, req)
	expect.DeepEqual(t, []any{heard, err.Status, err.Retryable}, []any{"It ", 0, true})
	expect.Contains(t, err.Error(), "too busy")
}

func (f Format) noStream(t *testing.T) {
	p, server := f.Start(t, service.Settings{}, Status(200, "<html>\n\n</html>", "Content-Type", "text/html"))
	expect.Contains(t, Fails(t, p, Hello()).Error(), server.URL, "text/html", "BaseURL")
}

// stall sends one piece of text, and then nothing until the client hangs up.
func (f Format) stall(hungUp chan<- struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		Stream(f.Answer("It ")[:2]...)(w, r)
		<-r.Context().Done()
		close(hungUp)
	}
}

func (f Format) cancelled(t *testing.T) {
	hungUp := make(chan struct{})
	p, _ := f.Start(t, service.Settings{}, f.stall(hungUp))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	req := Hello()
	req.OnText = func(string) { cancel() } // so the piece came while the stream was open
	reply, err := p.Generate(ctx, req)
	if reply != nil || !errors.Is(err, context.Canceled) {
		t.Fatalf("got %+v and %v, want only the context's error", reply, err)
	}
	<-hungUp
}

func (f Format) stalled(t *testing.T) {
	p, _ := f.Start(t, service.Settings{Timeout: 50 * time.Millisecond}, f.stall(make(chan struct{})))
	expect.Contains(t, Fails(t, p, Hello()).Error(), "Timeout of 50ms")
}

func (f Format) keyInErrors(t *testing.T) {
	for _, step := range []http.HandlerFunc{
		Status(401, f.Failure("wrong key "+Key)),
		Status(502, "a proxy saw "+Key, "Request-Id", Key),
		Status(502, strings.Repeat("x", 570)+Key), // where the text is cut
		Stream(f.Overloaded("too busy for " + Key)),
	} {
		p, _ := f.Start(t, noRetries, step)
		for err := error(Fails(t, p, Hello())); err != nil; err = errors.Unwrap(err) {
			if text := fmt.Sprintf("%v %#v", err, err); strings.Contains(text, Key[:8]) || !strings.Contains(text, "[key]") {
				t.Errorf("the key is not replaced in: %s", text)
			}
		}
	}
}

func (f Format) redirected(t *testing.T) {
	for _, location := range []string{Serve(t).URL, "/elsewhere"} {
		p, _ := f.Start(t, service.Settings{}, Status(307, "moved", "Location", location))
		err := Fails(t, p, Hello())
		expect.DeepEqual(t, []any{err.Status, err.Retryable}, []any{307, false})
	}
}
