package console_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/inspect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/kicktest"
)

var everyRoute = []string{"GET /_kick", "GET /_kick/page/main.js", "GET /_kick/api/app", "GET /_kick/api/calls", "POST /_kick/api/mcp"}

func statusOf(app *kicktest.App, route, peer, host string, header http.Header) int {
	method, path, _ := strings.Cut(route, " ")
	r, w := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	r.RemoteAddr, r.Host, r.Header = peer, host, header
	app.ServeHTTP(w, r)
	return w.Code
}

func TestInProductionTheAdapterAddsNothing(t *testing.T) {
	added := func() bool {
		described, _ := json.Marshal(inspect.Of(newApp(t)))
		return strings.Contains(string(described), `"name":"console"`) // a route, or a step of one
	}
	if !added() {
		t.Error("development has no console")
	}
	t.Setenv("KICK_ENV", "")
	if added() {
		t.Error("production has a part of the console")
	}
}

func TestOnlyADirectLocalCallerOnALoopbackHostIsServed(t *testing.T) {
	t.Parallel()
	const local, remote = "127.0.0.1:5000", "192.0.2.1:5000"
	app := boot(t, kick.Config{TrustedProxies: []string{"192.0.2.1"}}, console.Options{})
	for _, host := range []string{"localhost", "LOCALHOST:3000", "acme.localhost", "127.0.0.1:3000", "[::1]:3000"} {
		if got := statusOf(app, "GET /_kick", "[::1]:5000", host, http.Header{}); got != 200 {
			t.Errorf("%s: got %d", host, got)
		}
	}
	for _, c := range []struct{ peer, host, header, value string }{
		{peer: remote, host: "localhost"},
		{peer: "@", host: "localhost"},
		{peer: local, host: "notes.example"},
		{peer: local, host: "localhost.notes.example"},
		{peer: local, host: "0.0.0.0"},
		{peer: local, host: ""},
		{remote, "localhost", "X-Forwarded-For", "127.0.0.1"},
		{local, "localhost", "X-Forwarded-Host", "localhost"},
		{local, "localhost", "Forwarded", "for=127.0.0.1"},
		{local, "localhost", "X-Real-Ip", "127.0.0.1"},
		{local, "localhost", "Via", "1.1 proxy"},
	} {
		for _, route := range everyRoute {
			if got := statusOf(app, route, c.peer, c.host, http.Header{c.header: {c.value}}); got != 404 {
				t.Errorf("%s for %v: got %d", route, c, got)
			}
		}
	}
}

func TestOtherSitesCannotUseTheAPI(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	for _, header := range []http.Header{
		{},
		{"Kick-Console": {"1"}, "Origin": {"http://localhost:5173"}},
		{"Kick-Console": {"1"}, "Origin": {"null"}},
		{"Kick-Console": {"1"}, "Sec-Fetch-Site": {"same-site"}},
	} {
		for _, route := range everyRoute[2:] {
			if got := statusOf(app, route, "127.0.0.1:5000", "localhost:3000", header); got != 403 {
				t.Errorf("%s with %v: got %d", route, header, got)
			}
		}
	}
}

func TestAToolCannotFetchTheConsole(t *testing.T) {
	t.Parallel()
	expect.Contains(t, relay(newApp(t), calling("get", "/_kick", writer)).Message, "nothing is served here")
}

func TestThePageComesUnderAStrictPolicy(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	expect.Contains(t, app.Do("GET", "/_kick", nil).Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';", "trusted-types 'none'")
	expect.Contains(t, app.Do("GET", "/_kick/page/main.js", nil).Header.Get("Content-Type"), "text/javascript")
	app.Do("GET", "/_kick/page/..%2Fconsole.go", nil).Problem(404)
}

func TestANegativeNumberOfCallsStopsBoot(t *testing.T) {
	t.Parallel()
	_, err := kick.Bootstrap(nil, console.Adapter(console.Options{Calls: -1}))
	if err == nil {
		t.Fatal("it booted")
	}
	expect.Contains(t, err.Error(), "access_test.go:", "Calls is -1")
}
