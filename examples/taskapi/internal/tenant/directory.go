package tenant

import (
	"slices"
	"strings"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
)

// A Directory knows which tenants there are.
type Directory struct{ hosts []string }

// NewDirectory returns the tenants of the configured hosts. With none, any host is a tenant.
func NewDirectory(settings config.Settings) *Directory { return &Directory{settings.Hosts} }

// Has reports whether a tenant is served here.
func (d *Directory) Has(id ID) bool {
	return id != "" && (len(d.hosts) == 0 || slices.ContainsFunc(d.hosts, func(host string) bool { return Of(host) == id }))
}

// HasHostname is [Directory.Has] for a host that has lost its port and brackets.
func (d *Directory) HasHostname(name string) bool { return d.Has(named(name)) }

// OwnsOrigin reports whether an origin is known to be this service's, so that an OAuth token
// for it is a token for us. That takes more than being served: on another port there may be
// another service, and a host that is not listed is only the caller's word.
func (d *Directory) OwnsOrigin(origin string) bool {
	_, host, _ := strings.Cut(origin, "://")
	return slices.Contains(d.hosts, host) || Of(host) == Local && d.Has(Local)
}
