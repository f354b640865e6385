package main

import (
	"fmt"
	"log"
	"slices"
	"testing"
)

// A lease is the part of a test that internal/testserver uses, so that a case can have its
// servers. They run until end is called.
type lease struct {
	testing.TB
	cleanups []func()
}

// A leaseError stops the start of a lease, as Fatal and Skip stop a test.
type leaseError struct{ error }

func (l *lease) Helper()           {}
func (l *lease) Cleanup(f func())  { l.cleanups = append(l.cleanups, f) }
func (l *lease) Error(args ...any) { log.Print(args...) }
func (l *lease) Fatal(args ...any) { l.Fatalf("%s", fmt.Sprint(args...)) }

func (l *lease) Fatalf(format string, args ...any) { panic(leaseError{fmt.Errorf(format, args...)}) }

func (l *lease) Skipf(format string, args ...any) {
	l.Fatalf("%w: %s", errMissing, fmt.Sprintf(format, args...))
}

func (l *lease) end() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
}

// leasing returns a contender whose servers end when it stops.
func leasing(name string, start func(*lease) (*runner, error)) contender {
	return contender{name, func() (r *runner, err error) {
		l := new(lease)
		defer func() {
			if cause := recover(); cause != nil {
				failure, ours := cause.(leaseError)
				if !ours {
					panic(cause)
				}
				err = failure.error
			}
			if err != nil {
				l.end()
			}
		}()
		if r, err = start(l); err != nil {
			return nil, err
		}
		l.Cleanup(r.stop)
		return &runner{run: r.run, stop: l.end}, nil
	}}
}
