package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"
)

const (
	peersTitle   = "Beside the peers"
	singlesTitle = "Features with one interface"
	growthTitle  = "Ten times the input"
	cliTitle     = "The CLI"
)

// A section is one table of the output.
type section struct {
	title string
	cases []benchCase
	table func([]report) string
}

func sections(y *yard) []section {
	return []section{
		{peersTitle, comparisons(), comparisonTable},
		{"Each feature through each interface", matrix(y), grid},
		{singlesTitle, singles(), grid},
		{growthTitle, growth(), growthTable},
		{"Shared by replicas", sharing(), grid},
		{"The example taskapi", taskapi(y), grid},
		{cliTitle, commands(y), grid},
	}
}

// A plan is which cases to run, and for how long.
type plan struct {
	only, via regexp.Regexp
	kickAlone bool
	rounds    int
	turn      time.Duration
}

// measure runs the section's chosen cases. It names each on stderr as it begins.
func (p plan) measure(s section) (reports []report, err error) {
	if s.title != peersTitle {
		p.turn /= 5 // they are many, and no goal hangs on them
	}
	if s.title == cliTitle {
		p.rounds = min(p.rounds, 3) // a turn can take seconds
	}
	for _, c := range s.cases {
		if s.title != peersTitle {
			c.contenders = slices.DeleteFunc(c.contenders, func(who contender) bool { return !p.via.MatchString(who.name) })
		} else if p.kickAlone {
			c.contenders, c.goals = c.contenders[:1], nil
		}
		if !p.only.MatchString(s.title+": "+c.name) || len(c.contenders) == 0 {
			continue
		}
		fmt.Fprintln(os.Stderr, c.name)
		r, err := c.measure(p.rounds, p.turn)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		reports = append(reports, r)
	}
	return reports, nil
}
