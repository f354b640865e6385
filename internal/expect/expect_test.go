package expect_test

import (
	"errors"
	"io"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
)

// A probe stands in for a test, and notes whether it was failed.
type probe struct {
	testing.TB
	failed bool
}

func (p *probe) Errorf(string, ...any) { p.failed = true }
func (p *probe) Fatal(...any)          { p.failed = true }

func TestACheckFailsExactlyWhenItDoesNotHold(t *testing.T) {
	t.Parallel()
	for name, check := range map[string]func(t testing.TB, text string){ // each holds for "ab" alone
		"Equal":     func(t testing.TB, text string) { expect.Equal(t, text, "ab") },
		"DeepEqual": func(t testing.TB, text string) { expect.DeepEqual(t, []string{text}, []string{"ab"}) },
		"Contains":  func(t testing.TB, text string) { expect.Contains(t, text, "a", "b") },
		"Lacks":     func(t testing.TB, text string) { expect.Lacks(t, text, "d", "c") },
		"Error":     func(t testing.TB, text string) { expect.Error(t, errors.New(text), "a", "b") },
		"Error/nil": func(t testing.TB, text string) { expect.Error(t, map[string]error{"ab": io.EOF}[text]) },
		"NoError":   func(t testing.TB, text string) { expect.NoError(t, map[string]error{"ac": io.EOF}[text]) },
	} {
		for text, fails := range map[string]bool{"ab": false, "ac": true} {
			p := &probe{TB: t}
			if check(p, text); p.failed != fails {
				t.Errorf("%s of %q: failed is %t", name, text, p.failed)
			}
		}
	}
}
