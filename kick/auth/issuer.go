package auth

// IssuerOf returns the OAuth authorization server whose tokens v checks, or "". A verifier
// names it with a method Issuer() string, and the MCP endpoint then tells its clients.
func IssuerOf(v Verifier) string {
	if named, ok := v.(interface{ Issuer() string }); ok {
		return named.Issuer()
	}
	return ""
}
