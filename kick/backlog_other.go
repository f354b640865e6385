//go:build !linux

package kick

import (
	"context"
	"net"
)

// emptyBacklog needs Linux's socket filters. Here a connection made just as the port closes is reset.
func emptyBacklog(context.Context, *net.TCPListener) {}
