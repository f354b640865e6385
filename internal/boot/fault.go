// Package boot words the mistakes that stop start-up: where, the cause, then the fix.
// It also runs users' hooks safely, and reads the environment that start-up depends on.
package boot

import (
	"errors"
	"fmt"
	"strings"
)

// A Fault is one mistake.
type Fault struct {
	Site Site
	Err  error
	Fix  string
}

// Faultf returns a fault whose place is not known yet.
func Faultf(format string, args ...any) *Fault {
	return &Fault{Err: fmt.Errorf(format, args...)}
}

// Faultf returns a fault at s.
func (s Site) Faultf(format string, args ...any) *Fault {
	return &Fault{Site: s, Err: fmt.Errorf(format, args...)}
}

// Fixf says what to do about f.
func (f *Fault) Fixf(format string, args ...any) *Fault {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}

func (f *Fault) Error() string {
	text := f.Err.Error()
	if f.Site.File != "" {
		text = f.Site.String() + ": " + text
	}
	if f.Fix != "" {
		text += "\n  " + f.Fix
	}
	return text
}

func (f *Fault) Unwrap() error { return f.Err }

// ErrReported stands for a failure that follows from a fault that was already reported.
var ErrReported = errors.New("a dependency could not be built")

// Within says what each fault in err is about, and places at s those that have no place yet.
func (s Site) Within(subject string, err error) error {
	var placed []error
	for _, e := range split(err) {
		f := Fault{Err: e}
		if known, ok := e.(*Fault); ok { //nolint:errorlint // a wrapped fault keeps its wrapper's words
			f = *known
		}
		if f.Site.File == "" {
			f.Site, f.Err = s, fmt.Errorf("%s: %w", subject, f.Err)
		}
		placed = append(placed, &f)
	}
	return errors.Join(placed...)
}

// Report gathers faults into the one error that Bootstrap returns, or nil if there are none.
func Report(errs ...error) error {
	var r report
	seen := map[string]bool{}
	for _, err := range split(errors.Join(errs...)) {
		if text := err.Error(); !seen[text] && !errors.Is(err, ErrReported) {
			seen[text] = true
			r = append(r, err)
		}
	}
	if len(r) == 0 {
		return errors.Join(errs...)
	}
	return r
}

type report []error

func (r report) Error() string {
	var b strings.Builder
	if len(r) == 1 {
		b.WriteString("kick: 1 problem stops start-up")
	} else {
		fmt.Fprintf(&b, "kick: %d problems stop start-up", len(r))
	}
	for _, err := range r {
		b.WriteString("\n\n" + err.Error())
	}
	return b.String()
}

func (r report) Unwrap() []error { return r }

// split undoes errors.Join, at any depth.
func split(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	switch {
	case err == nil:
		return nil
	case !ok:
		return []error{err}
	}
	parts := joined.Unwrap()
	if _, ours := err.(report); !ours && err.Error() != errors.Join(parts...).Error() { //nolint:errorlint // only the error itself matters
		return []error{err} // fmt.Errorf with several %w has words of its own
	}
	var all []error
	for _, part := range parts {
		all = append(all, split(part)...)
	}
	return all
}
