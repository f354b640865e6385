package testserver

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
)

// port is a TCP port that stays free while its server is down. It lies below the range that the system hands out,
// and a UDP socket of the same number keeps other test binaries from choosing it.
type port struct {
	number string
	claim  net.PacketConn
}

func reservePort() (*port, error) {
	var err error
	for range 100 {
		p := &port{number: strconv.Itoa(20000 + rand.IntN(12000))} //nolint:gosec // no secret
		if p.claim, err = net.ListenPacket("udp", p.addr()); err != nil {
			continue
		}
		var listener net.Listener
		if listener, err = net.Listen("tcp", p.addr()); err == nil {
			return p, listener.Close()
		}
		p.release()
	}
	return nil, errors.Join(errors.New("no free loopback port"), err)
}

func (p *port) addr() string { return "127.0.0.1:" + p.number }

func (p *port) release() { _ = p.claim.Close() }
