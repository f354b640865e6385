package console_test

import (
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/console"
	"github.com/kickgo/kickgo/kick/kicktest"
)

type (
	order  = map[string]any
	answer struct {
		Status             int
		Challenge, Message string
	}
)

func calling(tool, text, token string) order {
	return order{
		"method": "tools/call", "authorization": "Bearer " + token,
		"params": order{"name": tool, "arguments": note{text}}, "mirrors": order{"Text": text},
	}
}

func relay(app *kicktest.App, o order) answer {
	return asPage(app).Post[answer]("/_kick/api/mcp", o)
}

func TestTheGateDecidesForTheChosenCaller(t *testing.T) {
	t.Parallel()
	app := newApp(t).As(writer) // the page's own credential counts for nothing
	for token, want := range map[string]int{"": 401, "unknown": 401, reader: 403, writer: 200} {
		if got := relay(app, calling("add", "tea", token)); got.Status != want || (got.Challenge == "") != (want == 200) {
			t.Errorf("as %q: got %+v, want %d", token, got, want)
		}
	}
}

func TestACallIsMadeOnTheChosenHost(t *testing.T) {
	t.Parallel()
	app := newApp(t)
	for host, want := range map[string]string{"": "http://localhost", "acme.example": "http://acme.example", "https://acme.example": "https://acme.example"} {
		o := calling("add", " thé ", writer) // which a header must carry as base64
		o["host"] = host
		expect.Contains(t, relay(app, o).Message, " thé  at "+want)
	}
}

func TestAResultDoesNotRepeatTheCredential(t *testing.T) {
	t.Parallel()
	expect.Contains(t, relay(newApp(t), calling("add", writer, writer)).Message, `"[redacted] at `)
}

func TestAProtocolErrorIsRelayed(t *testing.T) {
	t.Parallel()
	expect.Contains(t, relay(newApp(t), calling("absent", "", writer)).Message, `{"jsonrpc":"2.0","id":1,"error":`)
}

func TestABadOrderIsRefused(t *testing.T) {
	t.Parallel()
	page := asPage(newApp(t))
	page.Do("POST", "/_kick/api/mcp", "{").Problem(400)
	for name, value := range map[string]string{"method": "subscriptions/listen", "host": "acme.example/path", "authorization": "a\nb"} {
		o := calling("add", "tea", writer)
		o[name] = value
		page.Do("POST", "/_kick/api/mcp", o).Problem(422)
	}
}

func TestAnAppWithoutMCPStillHasAConsole(t *testing.T) {
	t.Parallel()
	page := asPage(kicktest.New(t, nil, console.Adapter(console.Options{})))
	expect.Contains(t, page.Do("GET", "/_kick/api/app", nil).Body, `"providers":[{`)
	page.Do("POST", "/_kick/api/mcp", order{"method": "tools/list"}).Problem(404)
}
