package config

import (
	"fmt"
	"io"
	"log/slog"
)

const redacted = "[redacted]"

// A Secret is text that only [Secret.Reveal] gives back. To fmt, slog and every encoder it is
// [redacted]. Rules such as min=32 and url check the text inside. The zero Secret is empty.
type Secret struct {
	_ [0]func() // == would compare the pointers
	// Fmt calls no methods on what an unexported field holds, but it stops at this pointer.
	text *string
}

// NewSecret returns a secret that holds text, for tests.
func NewSecret(text string) Secret { return Secret{text: &text} }

// Reveal returns the text.
func (s Secret) Reveal() string {
	if s.text == nil {
		return ""
	}
	return *s.text
}

// String returns [redacted].
func (Secret) String() string { return redacted }

// Format writes [redacted], whatever the verb.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, redacted) }

// LogValue returns [redacted].
func (Secret) LogValue() slog.Value { return slog.StringValue(redacted) }

// MarshalText returns [redacted].
func (Secret) MarshalText() ([]byte, error) { return []byte(redacted), nil }

// UnmarshalText makes s hold text.
func (s *Secret) UnmarshalText(text []byte) error {
	*s = NewSecret(string(text))
	return nil
}
