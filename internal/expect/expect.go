// Package expect holds the checks that the tests of several packages make.
// A failed check lets the test go on, unless its comment says otherwise.
package expect

import (
	"reflect"
	"strings"
	"testing"
)

// Equal checks that got == want.
func Equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %+v\nwant %+v", got, want)
	}
}

// DeepEqual is like [Equal], for values that hold slices, maps or pointers.
func DeepEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\ngot  %+v\nwant %+v", got, want)
	}
}

// Contains checks that text has every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in: %.5000s", part, text)
		}
	}
}

// Lacks checks that text has none of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in: %.5000s", part, text)
		}
	}
}

// Error checks that there is an error, and that its text has every part.
func Error(t testing.TB, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("want an error with %q, got none", parts)
		return
	}
	Contains(t, err.Error(), parts...)
}

// NoError ends the test if there is an error.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must returns value, and panics if there is an error. It is for a test's own set-up.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
