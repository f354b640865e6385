package mcp

import (
	"context"

	"github.com/kickgo/kickgo/kick/auth"
)

type (
	// Principal is a verified caller.
	Principal = auth.Principal
	// RequestInfo is the MCP request that a credential came with.
	RequestInfo = auth.RequestInfo
)

// Auth guards the endpoint. Set at most one of Verifier, Authenticate and Validate. With none
// it uses the auth.Verifier in the container, as the routes' guard does, and a tool call
// then verifies its credential once.
type Auth struct {
	// Type says what the credential is. Default: [Bearer].
	Type AuthType
	// Verifier checks the credential.
	Verifier auth.Verifier
	// Authenticate is a verifier as a function: it returns nil to refuse with 401, and an
	// error, which gives 503, only if it cannot tell.
	Authenticate func(ctx context.Context, credential string, req RequestInfo) (*Principal, error)
	// Validate only says yes or no, so its callers have no subject and no scopes.
	Validate func(credential string) bool

	// Scopes are those that a 401 tells the client to ask for.
	Scopes []string
	// ResourceMetadataURL is where a challenge sends the client. Default: the metadata that
	// ProtectedResource serves, if any.
	ResourceMetadataURL string
	// ResourceMetadataURLFunc gives that URL for each request instead.
	ResourceMetadataURLFunc func(RequestInfo) string
}

// AuthType says which part of the Authorization header is the credential.
type AuthType string

// The values of Auth.Type.
const (
	// Bearer takes the token that follows the word Bearer.
	Bearer AuthType = "bearer"
	// Custom takes the Authorization header's whole value, for a scheme other than Bearer.
	Custom AuthType = "custom"
)

// ProtectedResource is the endpoint's RFC 9728 metadata. With it, a principal must have this
// endpoint in its audience.
type ProtectedResource struct {
	// AuthorizationServers are the issuers of tokens. Default: the verifier's, if it names one.
	AuthorizationServers []string
	// AuthorizationServersFunc gives them for each request instead, as for tenants.
	AuthorizationServersFunc func(RequestInfo) []string
	// ScopesSupported lists the scopes that clients may ask for.
	ScopesSupported []string
	// Resource is the endpoint's public URL, and so the audience of its tokens. Default: from
	// each request's host, which must then be a loopback name or among AllowedHosts.
	Resource string
	// AllowNoAudience accepts principals that have no audience at all.
	AllowNoAudience bool
}
