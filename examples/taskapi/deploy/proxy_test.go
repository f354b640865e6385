package deploy_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testserver"
)

// A proxy is nginx, running nginx.conf with other addresses and paths.
type proxy struct {
	*testserver.Server
	t     *testing.T
	roots *x509.CertPool
}

func startProxy(t *testing.T, replicas [3]string) *proxy {
	t.Helper()
	file, err := os.ReadFile("nginx.conf")
	must(t, err)
	files, roots := certificate(t)
	nginx := testserver.Nginx(t, func(addr string) string {
		site := string(file)
		for from, to := range map[string]string{
			"10.0.0.11:3000": replicas[0], "10.0.0.12:3000": replicas[1], "10.0.0.13:3000": replicas[2],
			"listen 443": "listen " + addr, "/etc/taskapi/": "", "/var/log/nginx/": "",
		} {
			if !strings.Contains(site, from) { // nginx would use an address or a path that is not the test's
				t.Fatalf("nginx.conf no longer has %q", from)
			}
			site = strings.ReplaceAll(site, from, to)
		}
		return site
	}, files)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("nginx:\n%s", tail(nginx.Output()))
		}
	})
	return &proxy{nginx, t, roots}
}

func tail(log string) string { return log[max(0, len(log)-3000):] }

func certificate(t *testing.T) (files map[string]string, roots *x509.CertPool) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{{127, 0, 0, 1}}, NotAfter: time.Now().Add(time.Hour)}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	public, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), x509.NewCertPool()
	roots.AppendCertsFromPEM(public)
	return map[string]string{"cert.pem": string(public), "key.pem": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))}, roots
}

var logLine = regexp.MustCompile(`(?m) id=(\S+) replica=(.*)\n`)

// tried returns, from nginx's own log, the replicas that it tried for each finished request of the client with this name.
func (p *proxy) tried(name string) (requests [][]string) {
	log, err := os.ReadFile(filepath.Join(p.Dir, "taskapi.log"))
	must(p.t, err)
	for _, line := range logLine.FindAllStringSubmatch(string(log), -1) {
		if line[1] == name {
			requests = append(requests, strings.Split(line[2], ", "))
		}
	}
	return requests
}

// answerers returns the replicas that have answered a client.
func (p *proxy) answerers(name string) (replicas []string) {
	for _, tried := range p.tried(name) {
		if last := tried[len(tried)-1]; !slices.Contains(replicas, last) {
			replicas = append(replicas, last)
		}
	}
	return replicas
}

// servedBy waits until exactly n replicas have answered a client, since nginx logs a request after its answer.
func (p *proxy) servedBy(name string, n int) []string {
	p.t.Helper()
	eventually(p.t, fmt.Sprintf("%d replicas had answered %s", n, name), func() bool { return len(p.answerers(name)) == n })
	return p.answerers(name)
}
