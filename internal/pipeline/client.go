package pipeline

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// A Client is who made a request, and how they addressed the app.
type Client struct {
	Scheme string
	Host   string
	Addr   netip.Addr
}

// Hostname returns the host without its port.
func (c Client) Hostname() string {
	host := c.Host
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') && (host[0] == '[' || colon == strings.IndexByte(host, ':')) {
		host = host[:colon]
	}
	return strings.TrimSuffix(strings.Trim(host, "[]"), ".")
}

// IsLoopback reports whether a host name, without its port, can only mean this machine.
func IsLoopback(hostname string) bool {
	return hostname == "localhost" || strings.HasSuffix(hostname, ".localhost") || net.ParseIP(hostname).IsLoopback()
}

// Origin returns scheme://host, without a port that the scheme implies.
func (c Client) Origin() string {
	if c.Scheme == "https" {
		return "https://" + strings.TrimSuffix(c.Host, ":443")
	}
	return "http://" + strings.TrimSuffix(c.Host, ":80")
}

func clientOf(r *http.Request) Client {
	if x := From(r.Context()); x != nil {
		return x.Client
	}
	return peerOf(r)
}

func peerOf(r *http.Request) Client {
	c := Client{Scheme: "http", Host: strings.ToLower(r.Host), Addr: parseAddr(r.RemoteAddr)}
	if r.TLS != nil {
		c.Scheme = "https"
	}
	return c
}

func parseAddr(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	addr, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return addr.Unmap()
}

// Resolve finds the client of r. Forwarded headers count only if the peer is a trusted
// proxy, or if trustPeer says that it is one.
func (e *Engine) Resolve(r *http.Request, trustPeer bool) Client {
	c := peerOf(r)
	if !trustPeer && !e.trusts(c.Addr) {
		return c
	}
	// Each proxy appends, so only the last value is certain not to be the caller's own.
	if hosts := listed(r.Header["X-Forwarded-Host"]); len(hosts) > 0 && isHost(hosts[len(hosts)-1]) {
		c.Host = strings.ToLower(hosts[len(hosts)-1])
	}
	if schemes := listed(r.Header["X-Forwarded-Proto"]); len(schemes) > 0 {
		if scheme := strings.ToLower(schemes[len(schemes)-1]); scheme == "http" || scheme == "https" {
			c.Scheme = scheme
		}
	}
	for _, hop := range slices.Backward(listed(r.Header["X-Forwarded-For"])) {
		addr := parseAddr(hop)
		if !addr.IsValid() {
			break
		}
		if c.Addr = addr; !e.trusts(addr) {
			break
		}
	}
	return c
}

func (e *Engine) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(e.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(addr.WithZone("")) })
}

func listed(values []string) []string {
	return strings.FieldsFunc(strings.Join(values, ","), func(r rune) bool { return r == ',' || r == ' ' })
}

func isHost(text string) bool {
	return strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == ""
}
