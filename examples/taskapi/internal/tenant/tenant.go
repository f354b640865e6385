// Package tenant tells a request's tenant from its host.
package tenant

import (
	"slices"

	"github.com/kickgo/kickgo/kick/routing"
)

// An ID names a tenant. It is its host, without a port.
type ID string

// Local is the tenant of this machine under all its names, and so of stdio.
const Local ID = "localhost"

var localHosts = []string{"localhost", "127.0.0.1", "[::1]"}

// Of returns the tenant of a host in lower case, which may have a port.
func Of(host string) ID { return named(hostname(host)) }

func named(name string) ID {
	if slices.ContainsFunc(localHosts, func(host string) bool { return hostname(host) == name }) {
		return Local
	}
	return ID(name)
}

func hostname(host string) string { return routing.Client{Host: host}.Hostname() }

// Hosts returns the hosts at which the tenant is reached.
func (id ID) Hosts() []string {
	if id == Local {
		return slices.Clone(localHosts)
	}
	return []string{string(id)}
}
