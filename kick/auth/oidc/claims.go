package oidc

import (
	"cmp"
	"slices"
	"strings"

	gooidc "github.com/coreos/go-oidc/v3/oidc"

	"github.com/kickgo/kickgo/kick/auth"
)

// principalOf reads a verified token. It returns nil for one that names nobody, and for one
// that is bound to a key (cnf), since a bearer shows no proof of holding that.
func principalOf(token *gooidc.IDToken) *auth.Principal {
	var claims map[string]any
	if token.Claims(&claims) != nil || token.Subject == "" || claims["cnf"] != nil {
		return nil
	}
	text := func(name string) string {
		s, _ := claims[name].(string)
		return s
	}
	scopes := slices.Concat(words(claims["scope"]), words(claims["scp"]))
	slices.Sort(scopes)
	return &auth.Principal{
		Subject: token.Subject, ClientID: cmp.Or(text("client_id"), text("azp"), text("cid")),
		Scopes: slices.Compact(scopes), Audience: token.Audience, Expires: token.Expiry, Claims: claims,
	}
}

// words reads a claim that issuers write either as one string with spaces or as a list.
func words(claim any) (all []string) {
	switch claim := claim.(type) {
	case string:
		return strings.Fields(claim)
	case []any:
		for _, item := range claim {
			if word, ok := item.(string); ok {
				all = append(all, word)
			}
		}
	}
	return all
}
