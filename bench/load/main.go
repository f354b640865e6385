// Command load starts Kick servers on loopback, puts each under a fixed amount of load, and
// prints what it measured. It fails if a promise does not hold.
//
//	go run ./load [-only regexp] [-percent 100] [-deadline 20m]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"time"
)

// A scenario returns what it measured, and an error if it could not go on.
type scenario struct {
	name string
	run  func(context.Context, size) ([]finding, error)
}

var scenarios = []scenario{
	{"mixed", func(ctx context.Context, s size) ([]finding, error) { return mixed(ctx, s, noLeak) }},
	{"abandoned", abandoned},
	{"idle", idleCost},
	{"greedy", greedy},
	{"slow", slowClients},
	{"sqlite", sqliteWriters},
}

// A size is a percentage of the full load.
type size int

func (s size) of(full int) int { return max(full*int(s)/100, 1) }

func main() {
	serveIfChild()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	only := flag.String("only", "", "run only the scenarios whose names match this `regexp`")
	percent := flag.Int("percent", 100, "how much of the full load to send, from 1 to 100")
	deadline := flag.Duration("deadline", 20*time.Minute, "how long the whole run may take")
	flag.Parse()
	filter, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	if *percent < 1 || *percent > 100 || flag.NArg() > 0 {
		return errors.New("usage: load [-only regexp] [-percent 1..100] [-deadline duration]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, *deadline)
	defer cancel()

	var all []finding
	for _, s := range scenarios {
		if filter.MatchString(s.name) {
			fmt.Fprintln(os.Stderr, s.name)
			all = append(all, s.findings(ctx, size(*percent))...)
		}
	}
	if len(all) == 0 {
		return fmt.Errorf("no scenario matches %q", *only)
	}
	fmt.Printf("%s on %s/%s, %d cores\n\n%s", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), table(all))
	return failures(all)
}

func (s scenario) findings(ctx context.Context, size size) []finding {
	found, err := s.run(ctx, size)
	if err != nil {
		found = append(found, finding{s.name, "runs to its end", err.Error(), false})
	}
	return found
}
