package middleware_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestASlowCommitIsNotAnsweredWith504WhenTheHandlerWroteNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		slowCommit := routing.Contribute(tx, func(context.Context, routing.None) (string, error) { return "", nil }).
			Finish(func(context.Context, string, error) error { time.Sleep(time.Minute); return nil })
		app := start(t, middleware.Options{Timeout: time.Second}, routing.Handle("POST", "/silent", func(echo.Context) error { return nil }, slowCommit))
		equal(t, "status", app.Do("POST", "/silent", nil).Status, http.StatusOK)
	})
}

func TestALateSuccessIsNotCommittedWhenMiddlewareHasReplacedItsContext(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		detach := routing.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				c.SetRequest(c.Request().WithContext(context.WithoutCancel(c.Request().Context())))
				return next(c)
			}
		})
		justLate := func(context.Context, routing.None) (string, error) {
			time.Sleep(time.Second + time.Millisecond)
			return "late", nil
		}
		outcomes := make(chan error, 1)
		start(t, middleware.Options{Timeout: time.Second}, routing.Post("/a", justLate, detach, transaction(outcomes))).Do("POST", "/a", nil).Problem(504)
		equal(t, "finish is told", errors.Is(<-outcomes, context.DeadlineExceeded), true)
	})
}
