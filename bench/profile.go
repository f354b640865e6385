package main

import (
	"log"
	"os"
	"runtime/pprof"
)

// profileVariable holds the name of the profiles, so that server processes inherit it.
const profileVariable = "BENCH_PROFILE"

// startProfile profiles this process until stop is called, if a profile was asked for.
func startProfile(suffix string) (stop func()) {
	name := os.Getenv(profileVariable)
	if name == "" {
		return func() {}
	}
	create := func(kind string) *os.File {
		file, err := os.Create(name + suffix + kind) //nolint:gosec // the user names it
		if err != nil {
			log.Fatal(err)
		}
		return file
	}
	cpu, heap := create(".cpu"), create(".heap")
	if err := pprof.StartCPUProfile(cpu); err != nil {
		log.Fatal(err)
	}
	return func() {
		pprof.StopCPUProfile()
		if err := pprof.Lookup("allocs").WriteTo(heap, 0); err != nil {
			log.Fatal(err)
		}
	}
}
