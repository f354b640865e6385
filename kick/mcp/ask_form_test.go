package mcp_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

// The client is a raw one, since go-sdk's would not send such an answer.
func TestOnASessionAnAnswerThatBreaksTheFormIsAskedForAgain(t *testing.T) {
	t.Parallel()
	c, body := bootSample(t, mcp.Options{}).raw(t, kicktest.Legacy).begin().prepare("tools/call", `"name":"ask"`)
	call := c.open(http.MethodPost, body)
	defer call.Close()
	expect.Contains(t, call.next(), "notifications/progress")
	for i, round := range []struct{ shown, answer string }{{"Your name?", "5"}, {"text must be a string", `"Ada"`}} {
		expect.Contains(t, call.next(), fmt.Sprintf(`"id":%d`, i+1), round.shown, `"requestedSchema":{"type":"object"`)
		c.post(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"action":"accept","content":{"text":%s}}}`, i+1, round.answer)).is(http.StatusAccepted)
	}
	call.whole().is(http.StatusOK, `"structuredContent":{"text":"Ada"}`)
}
