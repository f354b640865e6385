package auth

import (
	"context"
	"net/http"
	"reflect"

	"github.com/kickgo/kickgo/internal/bearer"
	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Caller is the principal of a request that the guard has let in.
var Caller = routing.NewKey[*Principal]("auth.Caller")

// Public marks the routes that the guard leaves open. They have no [Caller].
var Public = routing.NewFlag("auth.public")

// Guard returns the contributor of [Caller]. It gives the request's bearer token to the
// [Verifier] in the container, and answers 401 unless that knows it.
//
// A credential that the same verifier has just accepted on the same host, at the MCP
// endpoint or in the request that called Fetch, is not verified again.
func Guard() routing.Contributor[*Principal] {
	return guard(boot.Caller(), bearer.Token, "this route needs a credential, such as the header Authorization: Bearer <token>")
}

// GuardWith is like [Guard], for a credential that is not a bearer token, such as an API
// key in a header of its own. Credential returns "" if the request has none.
func GuardWith(credential func(http.Header) string) routing.Contributor[*Principal] {
	return guard(boot.Caller(), credential, "this route needs a credential")
}

func guard(site boot.Site, credentialIn func(http.Header) string, missing string) routing.Contributor[*Principal] {
	c := routing.Contribute(Caller, func(ctx context.Context, verifier Verifier) (*Principal, error) {
		x := pipeline.From(ctx)
		credential := credentialIn(x.Request.Header)
		if credential == "" {
			return nil, challenge(http.StatusUnauthorized, bearer.Challenge{}, missing)
		}
		if p := alreadyVerified(x, verifier, credential); p.Valid() {
			return p, nil
		}
		origin := x.Client.Origin()
		p, err := verifier.Verify(ctx, credential, RequestInfo{Headers: x.Request.Header, Host: x.Client.Host, Origin: origin, Resource: origin})
		switch {
		case err != nil && ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			return nil, &problem.Problem{Status: http.StatusServiceUnavailable, Detail: "the credential could not be checked; try again", Cause: err}
		case !p.Valid():
			return nil, challenge(http.StatusUnauthorized, bearer.Challenge{Error: "invalid_token"}, "the credential is not valid, or has expired")
		}
		x.Verified = &pipeline.Verified{Verifier: verifier, Credential: credential, Host: x.Client.Host, Principal: p}
		return p, nil
	}).Skip(Public)
	(*pipeline.Contributor)(&c).Source().Site = site
	return c
}

func alreadyVerified(x *pipeline.Exchange, verifier Verifier, credential string) *Principal {
	v := x.Verified
	if v == nil || v.Credential != credential || v.Host != x.Client.Host || !reflect.ValueOf(verifier).Comparable() || v.Verifier != verifier {
		return nil
	}
	return v.Principal.(*Principal)
}

func challenge(status int, c bearer.Challenge, detail string) *problem.Problem {
	return &problem.Problem{Status: status, Detail: detail, Code: c.Error, Header: http.Header{"Www-Authenticate": {c.String()}}}
}
