package config

import (
	"fmt"
	"regexp"
	"strings"
)

var hostAndPort = regexp.MustCompile(`^([a-z0-9_.-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)

func parseHosts(value string) ([]string, error) {
	hosts := list(strings.ToLower(value))
	for i, host := range hosts {
		if !hostAndPort.MatchString(host) {
			return nil, fmt.Errorf("TASKAPI_HOSTS: entry %d is not a host such as acme.example.com or localhost:3000", i+1)
		}
	}
	return hosts, nil
}
