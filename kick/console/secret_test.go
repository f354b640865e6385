package console

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestSecretNamesAreThoseOfThePattern(t *testing.T) {
	t.Parallel()
	pattern := regexp.MustCompile(`(?i)authoriz|authentic|cookie|credential|passw|passphrase|secret|signature|session|jwt|csrf|xsrf|` +
		`token$|(api|access|private)[-_]?key|request[-_]?state|(^|[-_])(auth|key|otp|pass|pin|pwd|sig)$`)
	pieces := strings.Fields(`authoriz Authentic COOKIE credential passw phrase secret nature session JWT csrf xsrf Token API access private
		request State auth Key otp pass PIN pwd sig - - - _ _ _ . x é ſig ` + "\u212aey \xff")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var name string
		for range random.IntN(5) {
			name += pieces[random.IntN(len(pieces))]
		}
		if got := isSecretName(name); got != pattern.MatchString(name) {
			t.Fatalf("%q: got %t", name, got)
		}
	}
}
