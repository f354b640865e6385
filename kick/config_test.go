package kick

import "testing"

// This reads the settings directly, since a test must not take port 3000 or open every interface.
func TestTheDefaultAddressIsLoopbackUnlessPortIsSet(t *testing.T) {
	for env, want := range map[[2]string]string{
		{"", ""}: "127.0.0.1:3000", {"", "8080"}: ":8080", {"0.0.0.0", ""}: "0.0.0.0:3000", {"[::1]", "80"}: "[::1]:80",
	} {
		t.Setenv("HOST", env[0])
		t.Setenv("PORT", env[1])
		var c Config
		if _, err := c.complete(); err != nil || c.Addr != want {
			t.Errorf("HOST and PORT %q give %q and %v, want %q", env, c.Addr, err, want)
		}
	}
}
