package mcp_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/http/httpguts"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
)

// FuzzEndpoint sends one request as bob to an app with the direct path and to one without.
// Headers holds lines of "Name: value", which replace those of a good client. At and token are for [fuzzPut].
func FuzzEndpoint(f *testing.F) {
	twins := map[bool][2]*sampleApp{}
	for _, stateless := range []bool{false, true} {
		twins[stateless] = bootTwins(f, stateless)
		for _, app := range twins[stateless] {
			close(app.boot(f, kick.Config{NoRequestLog: true}).release)
		}
	}
	add := func(mode int, headers, body string) { f.Add(mode, headers, body, uint8(0), "null") }
	for i, mode := range endpointModes {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		for range 3 {
			_, body := generateRequest(random, rawClient{era: mode.era, header: http.Header{}}, 0)
			add(i, "", body)
		}
		add(i, "Mcp-Param-Region: =?base64?ZXU=?=\nAccept: */*", rawRequest(mode.era, 1, "tools/call", `"name":"regional","arguments":{"region":"eu"}`))
		add(i, "Content-Type: application/json; charset=utf-8", rawRequest(mode.era, 1, "tools/call", `"name":"pay"`))
	}
	add(0, "Mcp-Name: =?base64?YXNr?=", rawRequest(kicktest.Modern, 1, "tools/call", `"name":"ask","requestState":"a.b","inputResponses":{"name":{"action":"accept"}}`))
	add(2, "Origin: http://localhost", rawRequest(kicktest.Legacy, 1, "completion/complete", `"ref":{"type":"ref/resource","uri":"page://{page}"},"argument":{"name":"page","value":""}`))
	add(2, "Last-Event-Id: 1", rawRequest(kicktest.Legacy, 1, "resources/subscribe", `"uri":"note://readme"`))
	add(2, "Mcp-Session-Id:\nMcp-Protocol-Version: 2025-06-18", initializeRequest(kicktest.Legacy))
	add(4, "", `[`+rawRequest("", 1, "tools/call", `"name":"secret"`)+`,{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}]`)

	f.Fuzz(func(t *testing.T, which int, headers, body string, at uint8, token string) {
		if body = fuzzPut(body, at, token); strings.Contains(canonicalForm(body, func(string) {}), "subscriptions/listen") { // which never ends
			t.Skip()
		}
		mode := endpointModes[max(which, 0)%len(endpointModes)]
		var outcomes [2]string
		var effects [2]int64
		for path, app := range twins[mode.stateless] {
			c := app.raw(t, mode.era).as("bob").begin()
			outcome, answer := outcomeOf(fuzzHeaders(c, headers, body), body)
			opened := answer.header.Get("Mcp-Session-Id")
			for _, id := range []string{opened, c.header.Get("Mcp-Session-Id")} {
				if id != "" {
					c.with("Mcp-Session-Id", id).open(http.MethodDelete, "").whole()
					outcome = strings.ReplaceAll(outcome, id, "")
				}
			}
			for len(app.ended) > 0 {
				_, _ = <-app.started, <-app.ended
			}
			fuzzIsSound(t, answer, app.log.Take())
			outcomes[path], effects[path] = outcome, app.effects.Swap(0)
		}
		isBatch := strings.HasPrefix(strings.TrimLeft(body, "\ufeff \t\r\n"), "[") // whose calls run side by side, on go-sdk in both apps
		if !isBatch && (outcomes[0] != outcomes[1] || effects[0] != effects[1]) {
			t.Errorf("direct, with %d effects: %s\n\ngo-sdk, with %d: %s", effects[0], outcomes[0], effects[1], outcomes[1])
		}
	})
}

var fuzzToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+.\w]+|\{\}`)

// fuzzPut replaces one name or value in a document with token, quoted unless it is JSON. Most
// changes to the document's own bytes stop at the parser, and these get past it. At 0 is no change.
func fuzzPut(document string, at uint8, token string) string {
	places := fuzzToken.FindAllStringIndex(document, -1)
	if at == 0 || places == nil {
		return document
	}
	if !json.Valid([]byte(token)) {
		token = sortedJSON(token)
	}
	place := places[int(at)%len(places)]
	return document[:place[0]] + token + document[place[1]:]
}

// fuzzHeaders gives c the headers that go with body, and then those in lines that HTTP can carry.
func fuzzHeaders(c rawClient, lines, body string) rawClient {
	var message struct {
		Method string
		Params json.RawMessage
	}
	_ = json.Unmarshal([]byte(body), &message) // what cannot be read has no such headers
	c, _ = c.prepare(message.Method, strings.TrimSuffix(strings.TrimPrefix(string(message.Params), "{"), "}"))
	given := http.Header{}
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(line, ":")
		if value = strings.TrimSpace(value); httpguts.ValidHeaderFieldName(name) && httpguts.ValidHeaderFieldValue(value) {
			given.Add(name, value)
		}
	}
	given.Del("Authorization")
	given.Set("X-Request-Id", "same")
	for name, values := range given {
		c = c.with(name, values...)
	}
	return c
}

// fuzzIsSound checks what holds of any answer to bob, whatever he sent.
func fuzzIsSound(t *testing.T, answer rawAnswer, log string) {
	t.Helper()
	if answer.status < http.StatusOK || answer.status >= http.StatusInternalServerError {
		t.Errorf("status %d: %s", answer.status, answer.text())
	}
	for line := range strings.Lines(log) {
		if strings.Contains(line, "level=ERROR") && !strings.Contains(line, "private") { // which two of the tools fail with
			t.Errorf("logged: %s", line)
		}
	}
	for _, message := range answer.messages {
		if !strings.HasPrefix(answer.header.Get("Content-Type"), "text/plain") && !json.Valid([]byte(message)) {
			t.Errorf("not JSON: %s", message)
		}
	}
	expect.Lacks(t, answer.text(), `"text":"paid"`, `"text":"ledger"`, `"text":"secret"`)
}
