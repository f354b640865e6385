package catalog

import (
	"cmp"
	"crypto/sha256"
	"net/http"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/auth"
)

// A Caller is who sent one message, as the gate found them.
type Caller struct {
	Header     http.Header
	Client     pipeline.Client
	RemoteAddr string
	RequestID  string
	Principal  *auth.Principal
	Verified   *pipeline.Verified
	Trace      *pipeline.Trace // of their HTTP request, if the app is observed
	// Resource returns the endpoint's URL as a client knows it.
	Resource func(pipeline.Client) string
}

// Info describes the caller's request to verifiers and filters.
func (c *Caller) Info() auth.RequestInfo {
	return auth.RequestInfo{Headers: c.Header, Host: c.Client.Host, Origin: c.Client.Origin(), Resource: c.Resource(c.Client)}
}

// Redact takes the caller's credentials out of text, for the log.
func (c *Caller) Redact(text string) string {
	return pipeline.SecretsOf(c.Header, c.Verified).Redact(text)
}

// An Identity is what tells one caller from another. It is comparable.
type Identity struct{ sort, value string }

// Identity returns the caller's subject, or else a hash of their credential, or else their address.
func (c *Caller) Identity() Identity {
	if c.Principal != nil && c.Principal.Subject != "" {
		return Identity{"subject", c.Principal.Subject}
	}
	credential := cmp.Or(bearer.Token(c.Header), c.Header.Get("Authorization"))
	if c.Verified != nil {
		credential = cmp.Or(c.Verified.Credential, credential)
	}
	if credential != "" {
		sum := sha256.Sum256([]byte(credential))
		return Identity{"credential", string(sum[:])}
	}
	return Identity{"address", c.Client.Addr.String()}
}

func (id Identity) String() string { return id.sort + " " + id.value }

// Forward copies the named headers of the caller into h, where h has none of its own.
func (c *Caller) Forward(h http.Header, names []string) { toolmap.Forward(h, c.Header, names) }
