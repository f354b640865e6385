// Package allow matches the hosts and origins of requests against those that an app names.
package allow

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
)

// Origins are such as https://app.example.com, or https://*.example.com for all below it.
type Origins []site

// ParseOrigins returns the entries that are origins, and a fault for each that is not.
func ParseOrigins(entries []string) (all Origins, err error) {
	for _, entry := range entries {
		if s, ok := parse(strings.TrimSuffix(strings.TrimSpace(entry), "/")); ok && s.scheme != "" {
			all = append(all, s)
		} else {
			err = errors.Join(err, boot.Faultf("%q is not an origin", entry).Fixf("write https://app.example.com or https://*.example.com, with no path"))
		}
	}
	return all, err
}

// ParseOriginsOrAny is like [ParseOrigins] for a list that may also have *, for any origin.
func ParseOriginsOrAny(entries []string) (named Origins, anyOrigin bool, err error) {
	others := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool { return strings.TrimSpace(entry) == "*" })
	named, err = ParseOrigins(others)
	return named, len(others) < len(entries), err
}

// Has reports whether the value of an Origin header is among them.
func (o Origins) Has(origin string) bool {
	asked, ok := parse(origin)
	return ok && slices.ContainsFunc(o, func(s site) bool { return s.scheme == asked.scheme && s.port == asked.port && s.names(asked.name) })
}

// Hosts are such as api.example.com on any port, api.example.com:8443, or *.example.com.
type Hosts []site

// ParseHosts returns the entries that are hosts, and a fault for each that is not.
func ParseHosts(entries []string) (all Hosts, err error) {
	for _, entry := range entries {
		if s, ok := parse("//" + strings.TrimSpace(entry)); ok {
			all = append(all, s)
		} else {
			err = errors.Join(err, boot.Faultf("%q is not a host", entry).Fixf("write api.example.com, api.example.com:8443 or *.example.com"))
		}
	}
	return all, err
}

// Has reports whether a request's host is among them. The scheme gives the port that it leaves out.
func (h Hosts) Has(scheme, host string) bool {
	asked, ok := parse(scheme + "://" + host)
	return ok && slices.ContainsFunc(h, func(s site) bool { return s.names(asked.name) && (s.port == "" || s.port == asked.port) })
}

// A site is a host or an origin, taken apart. Its name may begin with "*.".
type site struct{ scheme, name, port string }

// parse reads scheme://host or //host, and nothing more.
func parse(text string) (s site, ok bool) {
	u, err := url.Parse(strings.ToLower(text))
	if err != nil || u.Hostname() == "" || u.User != nil || u.Path+u.RawQuery+u.Fragment != "" {
		return s, false
	}
	s = site{u.Scheme, strings.TrimSuffix(u.Hostname(), "."), u.Port()}
	if s.port == "" {
		s.port = impliedPort(s.scheme)
	}
	if strings.Contains(s.name, ":") {
		_, err := netip.ParseAddr(s.name)
		return s, err == nil
	}
	rest := strings.TrimPrefix(s.name, "*.")
	return s, rest != "" && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

func impliedPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}

func (s site) names(name string) bool {
	if suffix, wild := strings.CutPrefix(s.name, "*"); wild {
		return len(name) > len(suffix) && strings.HasSuffix(name, suffix)
	}
	return name == s.name
}
