package oidc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const maxDocumentBytes = 1 << 20

// An issuer is an authorization server, as its documents describe it. One fetch uses it at a time.
type issuer struct {
	name    string
	url     *url.URL
	client  *http.Client
	timeout time.Duration

	keysURL string // empty until discovered
}

// fetchKeys returns the issuer's public signing keys.
func (i *issuer) fetchKeys() (keys []jose.JSONWebKey, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), i.timeout)
	defer cancel()
	if i.keysURL == "" {
		if i.keysURL, err = i.discover(ctx); err != nil {
			return nil, err
		}
	}
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err = i.get(ctx, i.keysURL, &set); err == nil && set.Keys == nil {
		err = fmt.Errorf("%s is not a key set", i.keysURL)
	}
	if err != nil {
		i.keysURL = "" // they may have moved
		return nil, err
	}
	for _, raw := range set.Keys {
		var key jose.JSONWebKey // RFC 7517 has a reader skip the keys that it does not understand
		if key.UnmarshalJSON(raw) == nil && key.IsPublic() && key.Use != "enc" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// discover finds where the keys are: by OpenID Connect, or else by RFC 8414.
func (i *issuer) discover(ctx context.Context) (string, error) {
	origin, path := i.url.Scheme+"://"+i.url.Host, strings.TrimSuffix(i.url.EscapedPath(), "/")
	var failures []error
	for _, location := range []string{origin + path + "/.well-known/openid-configuration", origin + "/.well-known/oauth-authorization-server" + path} {
		var metadata struct {
			Issuer  string `json:"issuer"`
			KeysURL string `json:"jwks_uri"`
		}
		switch err := i.get(ctx, location, &metadata); {
		case err != nil:
			failures = append(failures, err)
		case metadata.Issuer != i.name:
			failures = append(failures, fmt.Errorf("%s names the issuer %q, and Config.Issuer must be exactly that", location, metadata.Issuer))
		case metadata.KeysURL == "":
			failures = append(failures, fmt.Errorf("%s has no jwks_uri", location))
		default:
			return metadata.KeysURL, nil
		}
	}
	return "", errors.Join(failures...)
}

func (i *issuer) get(ctx context.Context, location string, document any) error {
	r, err := http.NewRequestWithContext(ctx, http.MethodGet, location, nil)
	if err != nil {
		return err
	}
	r.Header.Set("Accept", "application/json")
	client := *i.client
	client.Transport = secureOnly{client.Transport, i.url.Scheme}
	res, err := client.Do(r)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %d", location, res.StatusCode)
	}
	if err := json.NewDecoder(io.LimitReader(res.Body, maxDocumentBytes)).Decode(document); err != nil {
		return fmt.Errorf("reading %s: %w", location, err)
	}
	return nil
}

// secureOnly keeps metadata and redirects from leading to less safety than the issuer's URL has.
type secureOnly struct {
	next         http.RoundTripper
	issuerScheme string
}

func (s secureOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	switch {
	case !secure(r.URL) || r.URL.Scheme == "http" && s.issuerScheme == "https":
		return nil, errors.New("the URL is not https")
	case s.next == nil:
		return http.DefaultTransport.RoundTrip(r)
	}
	return s.next.RoundTrip(r)
}
