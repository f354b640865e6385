package middleware

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// A site is a host or an origin, taken apart. Its name may begin with "*.".
type site struct{ scheme, name, port string }

// parseSite reads scheme://host or //host, and nothing more.
func parseSite(text string) (s site, ok bool) {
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

func checkHosts(hosts []string) error {
	var faults []error
	for _, host := range hosts {
		if _, ok := parseSite("//" + strings.TrimSpace(host)); !ok {
			faults = append(faults, boot.Faultf("%q is not a host", host).Fixf("write api.example.com, api.example.com:8443 or *.example.com"))
		}
	}
	return errors.Join(faults...)
}

// allowing refuses requests for other hosts.
func allowing(hosts *[]string) echo.MiddlewareFunc {
	if hosts == nil || len(*hosts) == 0 {
		return nil
	}
	var allowed []site
	for _, host := range *hosts {
		s, _ := parseSite("//" + strings.TrimSpace(host))
		allowed = append(allowed, s)
	}
	return around(func(c echo.Context, x *pipeline.Exchange, next echo.HandlerFunc) error {
		if x.InProcess() && x.Client.Host == "localhost" { // what Fetch and stdio use when they are given none
			return next(c)
		}
		asked, ok := parseSite(x.Client.Scheme + "://" + x.Client.Host)
		if ok && slices.ContainsFunc(allowed, func(s site) bool { return s.names(asked.name) && (s.port == "" || s.port == asked.port) }) {
			return next(c)
		}
		return refusal(http.StatusForbidden, "host_not_allowed", "the host %q is not served here", shape.Clip(x.Client.Host))
	})
}

func refusal(status int, code, format string, args ...any) *problem.Problem {
	p := problem.New(status, format, args...)
	p.Code = code
	return p
}
