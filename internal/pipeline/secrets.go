package pipeline

import (
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
)

// Secrets are the credentials that came with a request.
type Secrets []string

const redacted = "[redacted]"

// SecretsOf returns the credentials in h, and the one that was verified if there is one. What is
// too short to be a secret is left out, since it would blank out ordinary words.
func SecretsOf(h http.Header, verified *Verified) (all Secrets) {
	const shortestToken, shortestCookie = 6, 16
	const most = 64 // so that a caller cannot make each line costly
	add := func(text string, shortest int) {
		if len(text) >= shortest && len(all) < most && !slices.Contains(all, text) {
			all = append(all, text)
		}
	}
	if verified != nil {
		add(verified.Credential, shortestToken)
	}
	for _, name := range [...]string{"Authorization", "Proxy-Authorization", "X-Api-Key"} {
		for _, value := range h[name] {
			add(value[strings.LastIndexByte(value, ' ')+1:], shortestToken)
		}
	}
	for _, line := range h["Cookie"] {
		for cookie := range strings.SplitSeq(line, ";") {
			_, value, _ := strings.Cut(cookie, "=")
			add(strings.Trim(value, `" `), shortestCookie)
		}
	}
	return all
}

// Secrets returns the credentials of x and of the requests that made it.
func (x *Exchange) Secrets() Secrets {
	all := SecretsOf(x.request.Header, x.Verified)
	if parent := x.Parent(); parent != nil {
		all = append(all, parent.Secrets()...)
	}
	return all
}

// Redact returns text without the secrets.
func (s Secrets) Redact(text string) string {
	for _, secret := range s {
		text = strings.ReplaceAll(text, secret, redacted)
	}
	return text
}

// attrs returns attrs without the secrets, and whether there were any. It does not change attrs.
func (s Secrets) attrs(attrs []slog.Attr) (clean []slog.Attr, found bool) {
	if len(s) == 0 {
		return attrs, false
	}
	clean = attrs
	for i, a := range attrs {
		if value, changed := s.value(a.Value.Resolve()); changed {
			if !found {
				clean, found = slices.Clone(attrs), true
			}
			clean[i].Value = value
		}
	}
	return clean, found
}

func (s Secrets) value(v slog.Value) (slog.Value, bool) {
	var text string
	switch v.Kind() {
	case slog.KindGroup:
		members, found := s.attrs(v.Group())
		return slog.GroupValue(members...), found
	case slog.KindString:
		text = v.String()
	case slog.KindAny:
		if data, ok := v.Any().([]byte); ok {
			text = string(data)
		} else {
			text = fmt.Sprintf("%+v", v.Any())
		}
	}
	clean := s.Redact(text)
	return slog.StringValue(clean), clean != text
}
