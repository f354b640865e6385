//go:build linux

package limits_test

import (
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/limits"
)

// messageLimit is the largest tool's body as base64, and room for the envelope.
const messageLimit = limits.UploadLimit/3*4 + 64<<10

func TestAMessageHasALimit(t *testing.T) {
	t.Parallel()
	refusal := "larger than the limit of " + itoa(messageLimit) + " bytes"
	overMCP(t, func(_ *testing.T, c client) {
		for way := range 2 {
			sized := func(size int) answer {
				around := c.withMeta(payload{start: `"`, end: `"`})
				return c.deliver("tools/call", "json", padded(around.start, around.end, size).bothWays()[way])
			}
			sized(messageLimit).works()
			got := sized(messageLimit + 1).is(413).has(refusal)
			if way == 0 {
				got.has(c.id())
			}
			if way == 0 || !c.stdio {
				sized(vast).is(413).has(refusal).before(messageLimit)
			}
		}
	})
}

func TestALongLineIsAnsweredEvenIfItsIDComesLast(t *testing.T) {
	t.Parallel()
	c := connect(t, client{stdio: true, version: legacy})
	const start = `{"method":"tools/call","params":{"id":1,"name":"json","arguments":{"text":"`
	c.deliver("", "", endless(start, `}]\\\"x`, `"}},"jsonrpc":"2.0","id":"last"}`)).has("larger than the limit", `"id":"last",`)
	c.deliver("", "", padded("", "", 2*messageLimit)).has("larger than the limit", `"id":null,`)
	c.call("json", exactly("{}")).works()
}

func TestTheValuesOfAMessageHaveALimit(t *testing.T) {
	t.Parallel()
	const refusal = "the message holds more than 139264 JSON values"
	overMCP(t, func(_ *testing.T, c client) {
		items := 139264 - 9 // besides the envelope's
		if c.version == modern {
			items -= 2
		}
		if c.viaSDK {
			items--
		}
		c.callWithMeta(exactly(list("a", items, "{ }"))).works()
		c.callWithMeta(exactly(list("a", items+1, "{ }"))).is(413).has(refusal, c.id())
		c.callWithMeta(payload{start: "[", piece: "{},", times: messageLimit / 4, end: "{}]"}).is(413).has(refusal, c.id())
	})
}

func TestANumberTooLargeForTheEnvelopeIsRefusedOnBothPaths(t *testing.T) {
	t.Parallel()
	overMCP(t, func(_ *testing.T, c client) {
		c.callWithMeta(exactly("1e308")).works()
		c.callWithMeta(exactly("1e999")).has(`"error"`)
		if !c.viaSDK {
			c.call("json", exactly(`{"any":1e999}`)).works()
		}
	})
}

func TestABatchHasALimit(t *testing.T) {
	t.Parallel()
	const call, refusal = `{"jsonrpc":"2.0","id":#,"method":"tools/call","params":{"name":"json"}}`, "from 1 to 64 messages"
	overBoth(t, client{version: withBatches}, func(t *testing.T, c client) {
		batch := func(n int, message string) answer {
			return c.deliver("", "", exactly("["+numbered(n, message, ",")+"]"))
		}
		if got := batch(64, call); strings.Count(got.text, `"id":`) != 64 || strings.Contains(got.text, `"error"`) {
			t.Errorf("a full batch: %.300s", got.text)
		}
		batch(65, call).is(400).has(refusal)
		batch(20000, call).is(400).has(refusal)
		batch(1, nested(128)).is(400).has("limit of 128 levels")
		batch(200000, "0").is(413).has("more than 139264 JSON values")
	})
}

func TestAResourceURIHasALimit(t *testing.T) {
	t.Parallel()
	const refusal = "the URI is longer than the limit of 8192 bytes"
	uri := func(size int) string { return "notes://" + strings.Repeat("a", size-len("notes://")) }
	overMCP(t, func(t *testing.T, c client) {
		c.read(uri(8192)).works()
		c.read(uri(8193)).has(refusal)
		if c.version == modern && !c.stdio { // the URI is in a header too
			c.read(uri(headLimit)).is(431).has("limit of 65536 bytes")
		} else if got := c.read(uri(limits.UploadLimit)).has(refusal); len(got.text) > 1000 {
			t.Errorf("the refusal has %d bytes", len(got.text))
		}
	})
}

func TestSubscriptionsHaveALimit(t *testing.T) {
	t.Parallel()
	overBoth(t, client{version: legacy}, func(_ *testing.T, c client) {
		subscribe := func(i int) answer {
			return c.request("resources/subscribe", "", exactly(`"uri":"notes://`+itoa(i)+`"`))
		}
		for i := range 1000 {
			subscribe(i).has(`"result"`)
		}
		subscribe(1000).has("too many subscriptions", "1000")
	})
}

func TestAResultHasALimit(t *testing.T) {
	t.Parallel()
	const limit, refusal = 4 << 20, "the result is over the limit of 4194304 bytes"
	overMCP(t, func(_ *testing.T, c client) {
		c.call("text", exactly(`{"n":`+itoa(limit)+"}")).works()
		c.call("text", exactly(`{"n":`+itoa(limit+1)+"}")).has(refusal)
		c.call("flood", exactly("{}")).has(refusal)
	})
}

func TestAClientOf2024IsServed(t *testing.T) {
	t.Parallel()
	overBoth(t, client{version: "2024-11-05"}, func(_ *testing.T, c client) { c.read("notes://1").works() })
}
