package kick_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"
	"go.uber.org/goleak"

	"github.com/kickgo/kickgo/internal/testapp"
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

type table = testapp.Routes

func says(text string) func(context.Context, none) (string, error) {
	return func(context.Context, none) (string, error) { return text, nil }
}

func quiet() kick.Config { return kick.Config{Logger: slog.New(slog.DiscardHandler)} }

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

// A journal keeps an app's log as JSON.
type journal struct{ testapp.Log }

func (j *journal) config() kick.Config {
	return kick.Config{Logger: slog.New(slog.NewJSONHandler(j, nil))}
}

// lines returns the records whose attribute has a value.
func (j *journal) lines(attribute, value string) (all []map[string]any) {
	for line := range strings.Lines(j.String()) {
		var record map[string]any
		if json.Unmarshal([]byte(line), &record) == nil && record[attribute] == value {
			all = append(all, record)
		}
	}
	return all
}
