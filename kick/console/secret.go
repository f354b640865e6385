package console

import (
	"slices"
	"strings"
)

// What marks a name as secret: anywhere in it, at its end, or as its last word.
var (
	secretParts = strings.Fields(`authoriz authentic cookie credential passw passphrase secret signature session jwt csrf xsrf
		apikey api-key accesskey access-key privatekey private-key requeststate request-state`)
	secretEnd   = "token"
	secretWords = strings.Fields("auth key otp pass pin pwd sig")
)

// isSecretName reports whether a header, parameter or member of this name tends to hold a
// credential. It sees every name in every recorded body, where a regexp is too slow.
func isSecretName(name string) bool {
	name = strings.ReplaceAll(strings.ToLower(strings.ReplaceAll(name, "ſ", "s")), "_", "-") // a long s folds to s, but has no lower case
	return strings.HasSuffix(name, secretEnd) || slices.Contains(secretWords, name[strings.LastIndexByte(name, '-')+1:]) ||
		slices.ContainsFunc(secretParts, func(part string) bool { return strings.Contains(name, part) })
}
