package kick

import (
	"testing"

	"github.com/kickgo/kickgo/internal/boot"
)

// This reads the settings directly, since a test must not take port 3000 or open every interface.
func TestTheDefaultAddressIsLoopbackUnlessPortIsSet(t *testing.T) {
	for env, want := range map[[2]string]string{
		{"", ""}: "127.0.0.1:3000", {"", "8080"}: ":8080", {"0.0.0.0", ""}: "0.0.0.0:3000", {"[::1]", "80"}: "[::1]:80",
	} {
		var c Config
		if err := c.listenAt(boot.Address{Host: env[0], Port: env[1]}); err != nil || c.Addr != want {
			t.Errorf("HOST and PORT %q give %q and %v, want %q", env, c.Addr, err, want)
		}
	}
}
