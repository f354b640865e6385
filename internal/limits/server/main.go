//go:build linux

// Server runs the app of package limits under a cap on its memory.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"syscall"

	"github.com/kickgo/kickgo/internal/limits"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	// Go reserves much address space before it uses any, so the cap is counted from there.
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	most := pages*uint64(os.Getpagesize()) + limits.MemoryCap //nolint:gosec // a page size is positive
	if err := syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: most, Max: most}); err != nil {
		return err
	}
	app, err := limits.Boot()
	if err != nil {
		return err
	}
	return app.Run(context.Background())
}
