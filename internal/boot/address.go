package boot

import (
	"cmp"
	"net"
	"strconv"
	"strings"
)

// An Address is the variables HOST and PORT. An app's container holds its own, so that
// kick/config can fill in what only a .env file has.
type Address struct{ Host, Port string }

// Resolve returns where to listen: PORT alone means every interface, and neither 127.0.0.1:3000.
func (a Address) Resolve() (string, error) {
	host, port := strings.Trim(strings.TrimSpace(a.Host), "[]"), strings.TrimSpace(a.Port)
	if port == "" {
		host, port = cmp.Or(host, "127.0.0.1"), "3000"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", Faultf("PORT is %q, which is not a number from 0 to 65535", port)
	}
	return net.JoinHostPort(host, port), nil
}
