// Command bench times Kick beside its peers, checks every answer, and prints the medians.
//
//	go run . [-only regexp] [-rounds 7] [-time 400ms] [-chart file.svg] [-profile name]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"time"
)

func main() {
	serveIfChild()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	only := flag.String("only", "", "run only the cases whose names match this `regexp`")
	rounds := flag.Int("rounds", 7, "how many times each contender takes its turn")
	turn := flag.Duration("time", 400*time.Millisecond, "how long a turn lasts")
	chart := flag.String("chart", "", "draw the comparisons into this SVG `file`")
	profile := flag.String("profile", "", "run only Kick, and write profiles to `name`.cpu and .heap, or for a server process name.server.cpu and .heap")
	flag.Parse()
	filter, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(1)
	if err := os.Setenv(profileVariable, *profile); err != nil {
		return err
	}
	defer startProfile("")()

	var reports []report
	for _, c := range append(comparisons(), features()...) {
		if !filter.MatchString(c.name) {
			continue
		}
		if *profile != "" {
			c.contenders, c.goals = c.contenders[:1], nil
		}
		fmt.Fprintln(os.Stderr, c.name)
		r, err := c.measure(*rounds, *turn)
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		reports = append(reports, r)
	}
	fmt.Print(tables(reports))
	if *chart != "" {
		return os.WriteFile(*chart, []byte(draw(reports)), 0o600)
	}
	return nil
}
