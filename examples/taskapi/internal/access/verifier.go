package access

import (
	"fmt"

	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/examples/taskapi/internal/tenant"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/auth/oidc"
)

// NewVerifier returns the one verifier that the settings call for.
func NewVerifier(settings config.Settings, tenants *tenant.Directory, local *LocalToken) (auth.Verifier, error) {
	var verifier auth.Verifier
	var err error
	switch {
	case local.InUse():
		verifier = local
	case settings.Issuer == "":
		verifier = fixedTokens(settings.Users)
	default:
		if verifier, err = issuedTokens(settings.Issuer, tenants); err != nil {
			return nil, fmt.Errorf("TASKAPI_ISSUER: %w", err)
		}
	}
	return auth.Imply(verifier, map[string][]string{Admin: {Write}, Write: {Read}}), nil
}

func fixedTokens(users []config.User) auth.Verifier {
	scopeOf := map[config.Role]string{config.Reader: Read, config.Writer: Write, config.Admin: Admin}
	principals := map[string]auth.Principal{}
	for _, user := range users {
		principals[user.Token.Reveal()] = auth.Principal{Subject: user.Name, Scopes: []string{scopeOf[user.Role]}}
	}
	return auth.Tokens(principals)
}

// issuedTokens takes a token only at the tenant that it was issued for.
func issuedTokens(issuer string, tenants *tenant.Directory) (*oidc.Verifier, error) {
	return oidc.New(oidc.Config{
		Issuer:       issuer,
		OwnOrigin:    tenants.OwnsOrigin,
		AudienceFunc: func(req auth.RequestInfo) []string { return []string{req.Origin, req.Origin + MCPPath} },
	})
}
