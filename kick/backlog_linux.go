package kick

import (
	"context"
	"net"
	"time"

	"golang.org/x/sys/unix"
)

// handshakeTime is for TCP handshakes that are under way to finish, on a local network.
const handshakeTime = 10 * time.Millisecond

// dropSYN is a socket filter that drops requests for new connections, and passes all else.
var dropSYN = [...]unix.SockFilter{
	{Code: unix.BPF_LD | unix.BPF_B | unix.BPF_ABS, K: 13},         // the TCP flags
	{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: 2, Jf: 1}, // SYN
	{Code: unix.BPF_RET | unix.BPF_K, K: 0},
	{Code: unix.BPF_RET | unix.BPF_K, K: 1<<32 - 1},
}

// emptyBacklog stops new connections, and waits until the server has accepted the rest. Closing
// the port would reset those, though their clients may have sent a request. A client that comes
// meanwhile tries again a second later and is refused, so it knows that it can go elsewhere.
func emptyBacklog(ctx context.Context, listener *net.TCPListener) {
	socket, err := listener.SyscallConn()
	if err != nil {
		return
	}
	_ = socket.Control(func(fd uintptr) {
		// Where filters are forbidden, what is left is the moment between the last accept and the close.
		_ = unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, &unix.SockFprog{Len: uint16(len(dropSYN)), Filter: &dropSYN[0]})
	})
	for queued := true; queued && ctx.Err() == nil; {
		time.Sleep(handshakeTime)
		queued = false
		_ = socket.Control(func(fd uintptr) { // fails only if the port is closed already
			n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0) //nolint:gosec // a descriptor fits
			queued = n != 0
		})
	}
}
