// Package dev keeps the newest sound build of an app running.
package dev

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/kickgo/kickgo/cmd/kick/internal/child"
	"github.com/kickgo/kickgo/cmd/kick/internal/program"
)

const (
	mode  = "KICK_ENV=development"
	grace = 5 * time.Second // for the app to shut down
)

// A runner has at most one build running.
type runner struct {
	source  program.Source
	stdout  io.Writer
	build   *program.Program
	process *child.Process
}

// Run builds and runs source, and does so again after each change, until ctx ends.
func Run(ctx context.Context, source program.Source, stdout io.Writer) error {
	w, err := watch(ctx, source)
	if err != nil {
		return err
	}
	defer w.close()
	r := &runner{source: source, stdout: stdout}
	defer r.stop()
	r.say("building")
	r.renew(ctx)
	for {
		var ended <-chan struct{}
		if r.process != nil {
			ended = r.process.Done()
		}
		select {
		case <-ctx.Done():
			return nil
		case <-ended:
			r.say("the app ended with status %d; waiting for a change", r.process.Status())
			r.stop()
		case file := <-w.changed:
			r.say("%s changed; building", file)
			_ = w.learn(ctx) // if go.mod is broken, the build says so
			r.renew(ctx)
		}
	}
}

// renew replaces the running build, unless the new one does not compile or boot.
func (r *runner) renew(ctx context.Context) {
	build, err := r.source.Build(ctx)
	if err == nil && r.process != nil {
		_, err = build.Describe(ctx, mode)
	}
	if err == nil {
		r.stop()
		cmd := build.Command(mode)
		cmd.Stdout = r.stdout
		r.process, err = child.Start(cmd)
	}
	if err == nil {
		r.build = build
		return
	}
	if build != nil {
		build.Remove()
	}
	switch {
	case ctx.Err() != nil:
	case r.process != nil:
		r.say("%v; the last good build is still serving", err)
	default:
		r.say("%v; waiting for a change", err)
	}
}

func (r *runner) stop() {
	if r.process != nil {
		r.process.Stop(grace)
		r.build.Remove()
		r.process, r.build = nil, nil
	}
}

func (r *runner) say(format string, args ...any) {
	_, _ = fmt.Fprintf(r.source.Log, "kick dev: "+format+"\n", args...)
}
