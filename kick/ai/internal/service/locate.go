package service

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
)

// locate sets the URL and the key. The environment's two are a pair: neither is used with
// the other half from somewhere else.
func (s *Service) locate(maker Maker, settings Settings) (faults []error) {
	s.URL, s.Key = settings.BaseURL, strings.TrimSpace(settings.APIKey)
	urlSource, keySource := "BaseURL", "APIKey"
	if key := boot.Env(maker.KeyVariable); s.URL == "" && (s.Key == "" || s.Key == key) {
		s.URL, s.Key = os.Getenv(maker.URLVariable), key
		urlSource, keySource = maker.URLVariable, maker.KeyVariable
	}
	s.URL = strings.TrimRight(cmp.Or(s.URL, maker.URL), "/") + "/"

	// The faults do not quote the URL, which may hold a secret or be one.
	switch u, err := url.Parse(s.URL); {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		faults = append(faults, boot.Faultf("%s is not an http or https URL", urlSource).Fixf("write it like %s", maker.URL))
	case u.User != nil || strings.ContainsAny(s.URL, "?#"):
		faults = append(faults, boot.Faultf("%s has a user name, a query or a fragment", urlSource).Fixf("credentials go in APIKey or Header"))
	case s.Key == "" && s.URL == maker.URL+"/":
		faults = append(faults, boot.Faultf("there is no API key").Fixf("set APIKey, or set %s and leave BaseURL empty", maker.KeyVariable))
	case u.Scheme == "http":
		if fault := s.exposure(u.Hostname(), urlSource, keySource); fault != nil {
			faults = append(faults, fault)
		}
	}
	if strings.ContainsFunc(s.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		faults = append(faults, boot.Faultf("the API key has a character that a header cannot hold"))
	}
	return faults
}

// exposure returns the fault, if any, of calling host over plain HTTP. A key may take only a
// direct connection to this machine. OpenAI's SDK holds to that too, but only once a request is
// made, and by ignoring the client's transport.
func (s *Service) exposure(host, urlSource, keySource string) *boot.Fault {
	if s.Key == "" {
		keySource = s.keyHeader()
	}
	switch {
	case keySource == "":
		return nil
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		return boot.Faultf("%s is plain http to another host, so %s would cross the network unencrypted", urlSource, keySource).
			Fixf("use https, or reach the server at localhost; if it needs no key, leave %s unset", keySource)
	case s.Client.Transport != nil:
		return boot.Faultf("%s is plain http, so Client's Transport could take %s off this machine unencrypted", urlSource, keySource).
			Fixf("use https, or leave the Transport out; if the server needs no key, leave %s unset", keySource)
	}
	return nil
}

// keyHeader names an entry of Header that holds a key, or returns "".
func (s *Service) keyHeader() string {
	for _, name := range slices.Sorted(maps.Keys(s.header)) {
		lower := strings.ToLower(name)
		if (lower == "authorization" || strings.HasSuffix(lower, "api-key")) && strings.Join(s.header[name], "") != "" {
			return fmt.Sprintf("Header[%q]", name)
		}
	}
	return ""
}
