// Package service holds what the providers do alike: it pairs a key with its URL, retries
// within bounds, and turns failures into errors that hold no key.
package service

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
)

// A Maker says where a maker's own service is, and which variables configure its SDK.
type Maker struct {
	Name                     string
	URL                      string
	KeyVariable, URLVariable string
}

// Settings are the options that every provider has.
type Settings struct {
	Model, BaseURL, APIKey string
	MaxTokens, MaxRetries  int
	Timeout                time.Duration
	Extra                  map[string]any
	Header                 http.Header
	Client                 *http.Client
}

// A Service is one server of models, and the way to call it.
type Service struct {
	URL, Key string
	Client   http.Client // for the SDK to send with

	name    string
	header  http.Header
	extra   []member // to be applied to each request's body, in order
	retries int
	timeout time.Duration
}

// New checks settings, and reports all of their faults.
func New(maker Maker, settings Settings) (*Service, error) {
	s := &Service{
		name:    maker.Name,
		header:  settings.Header,
		retries: max(cmp.Or(settings.MaxRetries, 2), 0),
		timeout: cmp.Or(settings.Timeout, 10*time.Minute),
	}
	if settings.Client != nil {
		s.Client = *settings.Client
	}
	// A redirect would take the key to a URL that nobody chose.
	s.Client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

	faults := s.locate(maker, settings)
	if strings.TrimSpace(settings.Model) == "" {
		faults = append(faults, boot.Faultf("Model is empty").Fixf("name a model that the service offers: there is no default"))
	}
	if settings.MaxTokens < 0 {
		faults = append(faults, boot.Faultf("MaxTokens cannot be negative"))
	}
	if settings.Timeout < 0 {
		faults = append(faults, boot.Faultf("Timeout cannot be negative"))
	}
	for _, path := range slices.Sorted(maps.Keys(settings.Extra)) {
		m := member{path: path}
		if value := settings.Extra[path]; value != nil {
			var err error
			if m.value, err = json.Marshal(value); err != nil {
				faults = append(faults, boot.Faultf("Extra[%q] cannot be written as JSON: %w", path, err))
			}
		}
		if slices.Contains(strings.Split(path, "."), "") {
			faults = append(faults, boot.Faultf("Extra[%q] names no member", path))
		}
		s.extra = append(s.extra, m)
	}
	return s, errors.Join(faults...)
}
