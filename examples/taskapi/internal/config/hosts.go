package config

import (
	"fmt"
	"regexp"
	"strings"
)

var hostAndPort = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)

func parseHosts(entries []string) (hosts []string, err error) {
	for i, entry := range entries {
		if hosts = append(hosts, strings.ToLower(entry)); !hostAndPort.MatchString(hosts[i]) {
			return nil, fmt.Errorf("entry %d is not a host such as acme.example.com or localhost:3000", i+1)
		}
	}
	return hosts, nil
}

func checkOrigins(origins []string) error {
	for i, origin := range origins {
		if _, host, _ := strings.Cut(strings.ToLower(origin), "://"); origin != "*" && !hostAndPort.MatchString(host) {
			return fmt.Errorf("entry %d is not an origin such as https://app.example.com, with no path or wildcard", i+1)
		}
	}
	return nil
}
