package console

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/caller"
	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/pipeline"
)

// details are the parts of a call that its caller wrote, and so must be masked and clipped.
type details struct {
	URL       string      `json:"url,omitempty"`
	Host      string      `json:"host,omitempty"`
	RequestID string      `json:"requestId,omitempty"`
	Subject   string      `json:"subject,omitempty"`
	Headers   [][2]string `json:"headers,omitempty"`
	Body      string      `json:"body,omitempty"`
	BodySize  int64       `json:"bodySize,omitempty"`
	Error     string      `json:"error,omitempty"`
}

const (
	redacted    = "[redacted]"
	mostHeaders = 40
)

// A mask hides credentials: by their names, and then wherever else their values turn up.
type mask struct{ secrets pipeline.Secrets }

func (w *watched) details(x *pipeline.Exchange, failure string) details {
	m := &mask{append(x.Secrets(), pipeline.SecretsOf(w.header, nil)...)}
	path := m.path(w.path, w.inPath)
	data, size := w.body.read()
	query, body := m.form(w.query), m.body(input.ContentType(w.header), data)
	d := details{BodySize: size}
	for _, name := range slices.Sorted(maps.Keys(w.header)) {
		if value := m.header(name, strings.Join(w.header[name], ", ")); len(d.Headers) < mostHeaders {
			d.Headers = append(d.Headers, [2]string{name, value})
		}
	}

	// Only now are all the secrets known. One may be part of another, so the longest goes first.
	slices.SortFunc(m.secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for i, header := range d.Headers {
		d.Headers[i] = [2]string{clip(header[0]), m.text(header[1])}
	}
	d.URL = m.text(strings.TrimSuffix(path+"?"+query, "?"))
	d.Host, d.RequestID, d.Subject = m.text(x.Client.Host), m.text(x.ID()), m.text(caller.Subject(x))
	d.Body, d.Error = clipTo(m.secrets.Redact(body), 2*longestBody), clipTo(m.secrets.Redact(failure), longestBody)
	return d
}

func (m *mask) text(s string) string { return clip(m.secrets.Redact(s)) }

// hide remembers a value, unless it is so short that it would blank out ordinary words.
func (m *mask) hide(value string) string {
	const shortest, most = 6, 256
	if len(value) >= shortest && len(m.secrets) < most {
		m.secrets = append(m.secrets, value)
	}
	return redacted
}

func (m *mask) header(name, value string) string {
	switch scheme, _, _ := strings.Cut(value, " "); {
	case name == "Authorization" && (strings.EqualFold(scheme, "Bearer") || strings.EqualFold(scheme, "Basic")):
		return scheme + " " + redacted
	case isSecretName(name):
		return m.hide(value)
	case name == "Referer":
		value, _, _ = strings.Cut(value, "?")
	}
	return value
}

// path hides the values of some of its parameters, even those too short to be searched for.
func (m *mask) path(path string, values []string) string {
	segments := strings.Split(path, "/")
	for _, value := range values {
		decoded, _ := url.PathUnescape(value) // the router may not have decoded it
		m.hide(value)
		m.hide(decoded)
		for i, segment := range segments {
			if segment != "" && (segment == value || segment == decoded) {
				segments[i] = redacted
			}
		}
	}
	return strings.Join(segments, "/")
}

// form returns a query or a form decoded, since an escaped secret would not be found.
func (m *mask) form(encoded string) string {
	values, _ := url.ParseQuery(encoded) // what cannot be read is left out
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			if isSecretName(name) {
				value = m.hide(value)
			}
			pairs = append(pairs, name+"="+value)
		}
	}
	return strings.Join(pairs, "&")
}

// body returns "" for one whose members cannot be told apart.
func (m *mask) body(contentType string, data []byte) string {
	media, _ := input.MediaType(contentType)
	if media == "application/x-www-form-urlencoded" {
		return m.form(string(data))
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); !input.IsJSON(media) || decoder.Decode(&value) != nil {
		return ""
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(m.value(value, false)) // what was decoded encodes
	return strings.TrimSpace(out.String())
}

func (m *mask) value(value any, secret bool) any {
	switch v := value.(type) {
	case map[string]any:
		for name, member := range v {
			v[name] = m.value(member, secret || isSecretName(name))
		}
	case []any:
		for i, item := range v {
			v[i] = m.value(item, secret)
		}
	case string:
		if secret {
			return m.hide(v)
		}
		return m.secrets.Redact(v) // before it is escaped again
	case json.Number:
		if secret {
			return m.hide(v.String())
		}
	}
	return value
}

func clip(text string) string { return clipTo(text, 512) }

// clipTo returns a copy, so that a short part does not keep a long whole in memory.
func clipTo(text string, longest int) string {
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return strings.Clone(text)
}
