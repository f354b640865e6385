package main

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"log"
	"net"
	"os"
	"runtime"
	"time"
)

const settingsVariable = "LOAD_SERVE"

// Settings describe a server. A zero leaves the server's own default.
type settings struct {
	Peer        string // in place of Kick
	TLS         bool
	Auth        bool // any token is good, and is its caller's name
	MaxSessions int
	SessionIdle time.Duration
	ToolTimeout time.Duration
	Patience    time.Duration // with clients: every timeout for reading, writing and idling
	Churn       bool          // resources and tools change all the time
	Leak        leak
}

// A greeting is a server's first line of output.
type greeting struct {
	Addr        string
	Certificate []byte
}

// A usage is what a server holds, once its garbage is collected.
type usage struct{ Goroutines, Heap, Stacks int }

func (u usage) memory() int { return u.Heap + u.Stacks }

func measure() usage {
	for range 3 { // pools take two collections to empty, and stacks shrink by halves
		runtime.GC()
	}
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return usage{runtime.NumGoroutine(), int(m.HeapAlloc), int(m.StackInuse)} //nolint:gosec // they are far below the limit
}

// serveIfChild does not return in a process that start made. That one answers each line of
// its stdin with its usage, and ends with it.
func serveIfChild() {
	encoded := os.Getenv(settingsVariable)
	if encoded == "" {
		return
	}
	var s settings
	must(json.Unmarshal([]byte(encoded), &s))
	var hello greeting
	var secure *tls.Config
	if s.TLS {
		secure, hello.Certificate = selfSigned()
	}
	if s.Peer != "" {
		hello.Addr = servePeer(s)
	} else {
		hello.Addr = serveKick(context.Background(), s, secure)
	}
	out := json.NewEncoder(os.Stdout)
	must(out.Encode(hello))
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		must(out.Encode(measure()))
	}
	os.Exit(0)
}

func selfSigned() (config *tls.Config, certificate []byte) {
	public, private, err := ed25519.GenerateKey(nil)
	must(err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().Add(24 * time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(err)
	config = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}, MinVersion: tls.VersionTLS13}
	return config, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}

// must ends a server's process, which its scenario then reports.
func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
