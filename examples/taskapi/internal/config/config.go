// Package config reads the service's settings from the environment.
package config

import (
	"errors"
	"fmt"
	"strings"
)

// Settings are all that an operator can choose, apart from Kick's own HOST and PORT.
type Settings struct {
	// Database is the absolute path of the SQLite file, from DATABASE_URL.
	Database string
	// Users have fixed tokens, from TASKAPI_TOKENS.
	Users []User
	// Issuer is the OAuth server whose tokens are accepted instead, from TASKAPI_ISSUER.
	Issuer string
	// Hosts are those of the tenants, from TASKAPI_HOSTS. With none, any host is a tenant.
	Hosts []string
	// TrustedProxies may say what a caller's host and scheme are, from TASKAPI_TRUSTED_PROXIES.
	TrustedProxies []string
}

// Load reads the settings through getenv, and reports every mistake in them at once.
// No message shows a token or a password.
func Load(getenv func(string) string) (Settings, error) {
	get := func(name string) string { return strings.TrimSpace(getenv(name)) }
	s := Settings{Issuer: get("TASKAPI_ISSUER"), TrustedProxies: list(get("TASKAPI_TRUSTED_PROXIES"))}

	var databaseErr, usersErr, hostsErr, bothErr error
	s.Database, databaseErr = databasePath(get("DATABASE_URL"))
	s.Users, usersErr = parseUsers(get("TASKAPI_TOKENS"))
	s.Hosts, hostsErr = parseHosts(get("TASKAPI_HOSTS"))
	if s.Issuer != "" && len(s.Users) > 0 {
		// One name could then mean two people, who would share their tasks.
		bothErr = errors.New("TASKAPI_TOKENS and TASKAPI_ISSUER are both set: keep one")
	}
	if err := errors.Join(databaseErr, usersErr, hostsErr, bothErr); err != nil {
		return Settings{}, fmt.Errorf("taskapi: the settings stop start-up\n\n%w", err)
	}
	return s, nil
}

// list splits a value at commas and line ends, and drops the blanks.
func list(value string) (entries []string) {
	for entry := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}
