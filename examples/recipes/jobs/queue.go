// Package jobs does work in the background, for as long as the app runs.
package jobs

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/problem"
)

// A Job is work for later. Its context is not that of the request, which has ended by then.
type Job func(context.Context) error

// A Queue runs jobs one at a time, and finishes them before the app stops.
type Queue struct {
	jobs   chan Job
	logger *slog.Logger
}

// NewQueue starts nothing until the app does.
func NewQueue(lifecycle *di.Lifecycle, logger *slog.Logger) *Queue {
	q := &Queue{jobs: make(chan Job, 100), logger: logger}
	running, cancel := context.WithCancel(context.Background())
	stopping, stopped := make(chan struct{}), make(chan struct{})
	lifecycle.OnStart(func(context.Context) error {
		go func() {
			defer close(stopped)
			q.work(running, stopping)
		}()
		return nil
	})
	lifecycle.OnStop(func(deadline context.Context) error {
		defer cancel()
		close(stopping)
		select {
		case <-stopped:
			return nil
		case <-deadline.Done():
			return errors.New("jobs were left unfinished")
		}
	})
	return q
}

// Add never waits: when the queue is full, the caller is told to come back.
func (q *Queue) Add(job Job) error {
	select {
	case q.jobs <- job:
		return nil
	default:
		return problem.New(http.StatusServiceUnavailable, "too much work is waiting; try again later")
	}
}

func (q *Queue) work(ctx context.Context, stopping <-chan struct{}) {
	for ctx.Err() == nil {
		select {
		case job := <-q.jobs:
			q.run(ctx, job)
		case <-stopping:
			if len(q.jobs) == 0 {
				return
			}
		}
	}
}

// run recovers, since a panic outside a request would end the process.
func (q *Queue) run(ctx context.Context, job Job) {
	defer func() {
		if cause := recover(); cause != nil {
			q.logger.Error("a job panicked", "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
		}
	}()
	if err := job(ctx); err != nil {
		q.logger.Error("a job failed", "error", err)
	}
}
