package jobs_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/examples/recipes/jobs"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
)

// start returns an app, and a way to invite someone that gives the status.
func start(t *testing.T, mail jobs.Mailer) (*kick.App, func(to string) int) {
	app, err := kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap([]kick.Module{jobs.Module, {Providers: []di.Provider{di.Value(mail)}}})
	if err != nil {
		t.Fatal(err)
	}
	return app, func(to string) int {
		r := httptest.NewRequest(http.MethodPost, "/api/v1/invitations", strings.NewReader(`{"to":"`+to+`"}`))
		r.Header.Set("Content-Type", "application/json")
		w := httptest.NewRecorder()
		app.ServeHTTP(w, r)
		return w.Code
	}
}

func TestShutdownWaitsForQueuedJobsEvenAfterAPanic(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		app, invite := start(t, func(ctx context.Context, to string) error {
			if time.Sleep(time.Second); to == "a@example.com" || ctx.Err() != nil {
				panic("no mail")
			}
			sent = append(sent, to)
			return nil
		})
		for _, to := range []string{"a@example.com", "b@example.com", "c@example.com"} {
			if status := invite(to); status != http.StatusAccepted {
				t.Errorf("got %d", status)
			}
		}
		if err := app.Shutdown(t.Context()); err != nil || !slices.Equal(sent, []string{"b@example.com", "c@example.com"}) {
			t.Errorf("sent %v, %v", sent, err)
		}
	})
}

func TestAStuckJobFillsTheQueueAndIsCancelledAtTheDeadline(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { // which fails if the worker is left running
		app, invite := start(t, func(ctx context.Context, _ string) error {
			<-ctx.Done()
			return ctx.Err()
		})
		for range 101 {
			invite("a@example.com")
			synctest.Wait()
		}
		if status := invite("a@example.com"); status != http.StatusServiceUnavailable {
			t.Errorf("a full queue gave %d", status)
		}
		deadline, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if app.Shutdown(deadline) == nil {
			t.Error("shutdown did not report the lost jobs")
		}
	})
}
