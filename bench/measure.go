package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"runtime"
	"slices"
	"time"
)

// A benchCase is one row of a table. In a comparison, Kick is its first contender.
type benchCase struct {
	name       string
	contenders []contender
	goals      []goal
}

// A goal is how many times faster than a peer Kick is meant to be.
type goal struct {
	peer  string
	times float64
}

// A contender is one way to do a case's work: a server, an interface or a size.
type contender struct {
	name  string
	start func() (*runner, error)
}

// A contender that starts with one of these errors is left out.
var (
	errUnfit   = errors.New("left out") // the work cannot be done in this way
	errMissing = errors.New("skipped")  // this machine lacks a program
)

// A runner does the work for a while, and fails on a wrong answer.
type runner struct {
	run  func(time.Duration) (sample, error)
	stop func()
}

type sample struct {
	each  time.Duration // elapsed time over the number of operations
	bytes uint64        // allocated by each, if in this process
	p99   time.Duration // of latency, if over loopback
}

type report struct {
	benchCase
	medians []sample
}

// measure has the contenders take turns, so that a change in the machine's speed falls on all.
func (c benchCase) measure(rounds int, turn time.Duration) (report, error) {
	var runners []*runner
	var started []contender
	for _, who := range c.contenders {
		r, err := who.start()
		if errors.Is(err, errUnfit) || errors.Is(err, errMissing) {
			log.Printf("%s: %v", who.name, err)
			continue
		} else if err != nil {
			return report{}, fmt.Errorf("%s: %w", who.name, err)
		}
		defer r.stop()
		runners, started = append(runners, r), append(started, who)
	}
	c.contenders = started
	samples := make([][]sample, len(runners))
	for round := range rounds + 1 {
		for i, r := range runners {
			s, err := r.run(turn)
			if err != nil {
				return report{}, fmt.Errorf("%s: %w", c.contenders[i].name, err)
			}
			if round > 0 { // the first warms up
				samples[i] = append(samples[i], s)
			}
		}
	}
	r := report{benchCase: c}
	for _, all := range samples {
		r.medians = append(r.medians, sample{
			each:  median(all, func(s sample) time.Duration { return s.each }),
			bytes: median(all, func(s sample) uint64 { return s.bytes }),
			p99:   median(all, func(s sample) time.Duration { return s.p99 }),
		})
	}
	return r, nil
}

func median[T cmp.Ordered](samples []sample, of func(sample) T) T {
	var values []T
	for _, s := range samples {
		values = append(values, of(s))
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// repeat runs op at least once, and until the time is up.
func repeat(op func() error) func(time.Duration) (sample, error) {
	return func(turn time.Duration) (sample, error) {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		began, count := time.Now(), uint64(0)
		for count == 0 || time.Since(began) < turn {
			for range count/16 + 1 { // so that the clock is read seldom
				if err := op(); err != nil {
					return sample{}, err
				}
				count++
			}
		}
		elapsed := time.Since(began)
		runtime.ReadMemStats(&after)
		return sample{each: time.Duration(float64(elapsed) / float64(count)), bytes: (after.TotalAlloc - before.TotalAlloc) / count}, nil
	}
}

// warmed is repeat, with one more run ahead of each turn. That refills the pools which the other
// contenders' turns have emptied, and which a few slow runs would not pay off.
func warmed(op func() error) func(time.Duration) (sample, error) {
	run := repeat(op)
	return func(turn time.Duration) (sample, error) {
		if turn > 0 {
			if err := op(); err != nil {
				return sample{}, err
			}
		}
		return run(turn)
	}
}

// elsewhere is repeat for work that another process does, whose bytes cannot be counted here.
func elsewhere(op func() error) func(time.Duration) (sample, error) {
	run := repeat(op)
	return func(turn time.Duration) (sample, error) {
		s, err := run(turn)
		return sample{each: s.each}, err
	}
}
