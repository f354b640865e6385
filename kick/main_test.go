package kick_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"
	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestMain(m *testing.M) {
	if mode := os.Getenv(childVariable); mode != "" {
		runChild(mode)
		return
	}
	goleak.VerifyTestMain(m)
}

type none = routing.None

// A table is a controller of given routes.
type table []routing.Route

func (t table) Routes() []routing.Route { return t }

// at returns a module that has routes at exactly their own paths.
func at(routes ...routing.Route) []kick.Module {
	mount := kick.Controller("/", func() table { return routes }).Prefix(kick.NoPrefix).Version(kick.NoVersion)
	return []kick.Module{{Name: "test", Controllers: []kick.Mount{mount}}}
}

func says(text string) func(context.Context, none) (string, error) {
	return func(context.Context, none) (string, error) { return text, nil }
}

func quiet() kick.Config { return kick.Config{Logger: slog.New(slog.DiscardHandler)} }

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mentions(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got: %v", part, err)
		}
	}
}

func request(ctx context.Context, method, url string, body io.Reader) *http.Request {
	r, err := http.NewRequestWithContext(ctx, method, url, body)
	if err != nil {
		panic(err)
	}
	return r
}

// fetchText returns the body of the answer to r, or the text of the error.
func fetchText(do func(*http.Request) (*http.Response, error), r *http.Request) string {
	res, err := do(r)
	if err != nil {
		return err.Error()
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	if err != nil {
		return err.Error()
	}
	return string(data)
}

// A trace records what happened, in order.
type trace struct {
	mu    sync.Mutex
	steps []string
}

func (tr *trace) add(step string) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.steps = append(tr.steps, step)
}

// take returns the steps since it was last called.
func (tr *trace) take() string {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	steps := tr.steps
	tr.steps = nil
	return strings.Join(steps, ", ")
}

func (tr *trace) hook(step string) func(context.Context) error {
	return func(context.Context) error { tr.add(step); return nil }
}

func (tr *trace) middleware(step string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error { tr.add(step); return next(c) }
	}
}

// A journal keeps an app's log.
type journal struct {
	mu   sync.Mutex
	data []byte
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.data = append(j.data, p...)
	return len(p), nil
}

func (j *journal) config() kick.Config {
	return kick.Config{Logger: slog.New(slog.NewJSONHandler(j, nil))}
}

// lines returns the records whose attribute has a value.
func (j *journal) lines(attribute, value string) (all []map[string]any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for line := range bytes.Lines(slices.Clone(j.data)) {
		var record map[string]any
		if json.Unmarshal(line, &record) == nil && record[attribute] == value {
			all = append(all, record)
		}
	}
	return all
}
