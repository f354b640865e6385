// Command bench times Kick beside its peers, and each of its features through each interface.
// It checks every answer, and prints the medians as Markdown tables. Run it in its own folder:
//
//	go run . [-only regexp] [-via regexp] [-rounds 7] [-time 400ms] [-chart file.svg] [-profile name]
//
// The tables are listed in sections.go. To time a feature, describe it once as a work, and give
// it a line in matrix.go.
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

// ballast stands for an app's own live heap. Without one the collector would run after every
// 4 MB, and the figures would mostly tell who allocates more.
const ballast = 23 << 20

func main() {
	serveIfChild()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	var p plan
	flag.TextVar(&p.only, "only", regexp.MustCompile(""), `run only the cases whose "table: name" matches this regular expression`)
	flag.TextVar(&p.via, "via", regexp.MustCompile(""), "outside the comparisons, run only the columns that match this regular expression")
	flag.IntVar(&p.rounds, "rounds", 7, "how many times each contender takes its turn; for the CLI, at most 3")
	flag.DurationVar(&p.turn, "time", 400*time.Millisecond, "how long a turn lasts in the comparisons; elsewhere it is a fifth of that")
	chart := flag.String("chart", "", "draw the comparisons into this SVG `file`")
	profile := flag.String("profile", "", "run only Kick, and write profiles to `name`.cpu and .heap, or for a server process name.server.cpu and .heap")
	flag.Parse()
	p.kickAlone = *profile != ""
	runtime.GOMAXPROCS(1)
	defer runtime.KeepAlive(make([]byte, ballast))
	if err := os.Setenv(profileVariable, *profile); err != nil {
		return err
	}
	defer startProfile("")()
	var y yard
	defer y.clear()

	fmt.Printf("%s on %s/%s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	for _, s := range sections(&y) {
		reports, err := p.measure(s)
		if err != nil {
			return err
		} else if len(reports) == 0 {
			continue
		}
		fmt.Printf("\n## %s\n\n%s", s.title, s.table(reports))
		if s.title == peersTitle && *chart != "" {
			if err := os.WriteFile(*chart, []byte(draw(reports)), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
