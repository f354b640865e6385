package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"time"
)

// A benchCase is one piece of work. Kick is its first contender.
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

type contender struct {
	name  string
	start func() (*runner, error)
}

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
	runners, samples := make([]*runner, len(c.contenders)), make([][]sample, len(c.contenders))
	for i, who := range c.contenders {
		r, err := who.start()
		if err != nil {
			return report{}, fmt.Errorf("%s: %w", who.name, err)
		}
		defer r.stop()
		runners[i] = r
	}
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
