package main

import (
	"errors"
	"fmt"
	"strings"
)

// A finding is one row of the report. Without a promise it is only a measurement.
type finding struct {
	load, promise, measured string
	held                    bool
}

func table(findings []finding) string {
	var b strings.Builder
	b.WriteString("| Load | Promise | Measured | Held |\n|---|---|---|---|\n")
	for _, f := range findings {
		verdict := "yes"
		if !f.held {
			verdict = "NO"
		} else if f.promise == "" {
			verdict = ""
		}
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", f.load, f.promise, strings.ReplaceAll(f.measured, "\n", " "), verdict)
	}
	return b.String()
}

func failures(findings []finding) error {
	var errs []error
	for _, f := range findings {
		if !f.held {
			errs = append(errs, fmt.Errorf("%s: promised %q, measured %s", f.load, f.promise, f.measured))
		}
	}
	return errors.Join(errs...)
}

func amount(bytes int) string {
	if bytes >= 999_500 {
		return fmt.Sprintf("%.3g MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.3g KB", float64(bytes)/1e3)
}
