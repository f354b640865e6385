//go:build linux

package limits_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/kickgo/kickgo/internal/limits"
)

const bodyLimit, headLimit = 1 << 20, 64 << 10

func TestABodyHasALimit(t *testing.T) {
	t.Parallel()
	const refusal = "the body is larger than the limit of 1048576 bytes"
	overAll(t, func(_ *testing.T, c caller) {
		for _, body := range padded(`{"text":"`, `"}`, bodyLimit).bothWays() {
			c.call("json", body).works()
			body.times++
			c.call("json", body).has(refusal, "413")
		}
	})
	overHTTP(t, func(_ *testing.T, w web) {
		for _, body := range endless(`{"text":"`, "a", `"}`).bothWays() {
			w.call("json", body).is(413).has(refusal).before(bodyLimit)
			w.post("/form", formType, body).is(413).has(refusal).before(bodyLimit)
		}
	})
}

func TestJSONValuesHaveALimit(t *testing.T) {
	t.Parallel()
	overAll(t, func(_ *testing.T, c caller) {
		const items = 131072 - 2 // besides the object and the array
		c.call("json", exactly(list("any", items, "{}"))).works()
		c.call("json", exactly(list("any", items+1, "{}"))).has("more than 131072 JSON values", "413")
		c.call("json", exactly(list("any", bodyLimit/3-10, "{}"))).has("JSON values").is(413)
	})
}

func TestDecodedValuesHaveALimit(t *testing.T) {
	t.Parallel()
	overAll(t, func(_ *testing.T, c caller) {
		const items, refusal = 32 << 20 / 4096, "wide takes the input over the limit of 33554432 bytes in memory"
		c.call("json", exactly(list("wide", items, "{}"))).works()
		c.call("json", exactly(list("wide", items+1, "{}"))).has(refusal, "422")
		c.call("json", exactly(list("wide", 131000, "{}"))).has(refusal, "422") // twice the server's cap
	})
}

func TestNestingHasALimit(t *testing.T) {
	t.Parallel()
	brackets := exactly(strings.Repeat("[", bodyLimit/4) + strings.Repeat("]", bodyLimit/4))
	overHTTP(t, func(_ *testing.T, w web) {
		const refusal = "the body nests deeper than the limit of 1000 levels"
		w.call("json", exactly(nested(1000))).works()
		w.call("json", exactly(nested(1001))).is(400).has(refusal)
		w.call("json", brackets).is(400).has(refusal)
	})
	overMCP(t, func(_ *testing.T, c client) {
		const refusal = "the message nests deeper than the limit of 128 levels"
		c.call("json", exactly(nested(126))).works()
		c.call("json", exactly(nested(127))).is(400).has(refusal, c.id())
		c.call("json", brackets).is(400).has(refusal, c.id())
		c.callWithMeta(exactly(nested(125))).works()
		c.callWithMeta(exactly(nested(126))).is(400).has(refusal, c.id())
		c.call("json", exactly(`{"text":"\\\"`+strings.Repeat("[", 2000)+`\\"}`)).works()
	})
}

func TestHeadersAndTheURIHaveALimit(t *testing.T) {
	t.Parallel()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"json"}}`
	overHTTP(t, func(_ *testing.T, w web) {
		for status, around := range map[int][2]string{
			http.StatusRequestURITooLong:           {"GET /query?v=", restOfLine + "\r\n"},
			http.StatusRequestHeaderFieldsTooLarge: {"GET /query" + restOfLine + "Other: ", "\r\n\r\n"},
		} {
			w.exchange(padded(around[0], around[1], headLimit)).works()
			w.exchange(padded(around[0], around[1], headLimit+1)).is(status).has("larger than the limit of 65536 bytes")
			w.exchange(padded(around[0], around[1], 2*headLimit)).is(status).has("larger than the limit of 65536 bytes")
			w.exchange(endless(around[0], "a", around[1])).is(431).has("Request Header Fields Too Large").before(2 * headLimit)
		}
		w.exchange(endless("GET /query"+restOfLine, "A: a\r\n", "\r\n")).is(431).before(2 * headLimit)
		w.post("/mcp", jsonType, exactly(call), "Other: "+strings.Repeat("a", headLimit)).is(431).has("limit of 65536 bytes")
	})
}

func TestHeaderLinesHaveALimit(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(_ *testing.T, w web) {
		lines := func(n int) string { // restOfLine has the others
			return "GET /query" + restOfLine + strings.Repeat("A: a\r\n", n+1-strings.Count(restOfLine, "\n")) + "\r\n"
		}
		w.exchange(exactly(lines(500))).works()
		w.exchange(exactly(lines(501))).is(431).has("Request Header Fields Too Large")
	})
}

func TestCookiesHaveALimit(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(_ *testing.T, w web) {
		w.get("/cookie", "Cookie: theme=dark"+strings.Repeat("; a=1", 2999)).works()
		w.get("/cookie", "Cookie: theme=dark"+strings.Repeat("; a=1", 3000)).is(431).has("more than 3000 cookies")
	})
}

func TestQueryValuesHaveALimit(t *testing.T) {
	t.Parallel()
	const refusal = "the query string has more than 10000 values"
	overHTTP(t, func(_ *testing.T, w web) {
		w.get("/query?" + numbered(10000, "v=a", "&")).works()
		w.get("/query?" + numbered(10001, "v=a", "&")).is(400).has(refusal)
	})
	overMCP(t, func(_ *testing.T, c client) {
		c.call("query", exactly(list("v", 10000, `"a"`))).works()
		c.call("query", exactly(list("v", 10001, `"a"`))).has(refusal)
		c.call("query", exactly(list("v", 130000, `"a"`))).has(refusal)
	})
}

func TestFormFieldsHaveALimit(t *testing.T) {
	t.Parallel()
	const refusal = "the form has more than 10000 fields"
	file := fileStart("files") + "a\r\n"
	overHTTP(t, func(_ *testing.T, w web) {
		w.post("/form", formType, exactly(numbered(10000, "v=a", "&"))).works()
		w.post("/form", formType, exactly(numbered(10001, "v=a", "&"))).is(413).has(refusal)
		w.post("/upload", multipartType, exactly(file+strings.Repeat(textPart, 10000)+file+lastPart)).works()
		w.post("/upload", multipartType, exactly(file+strings.Repeat(textPart, 10001)+lastPart)).is(413).has(refusal)
		for _, body := range endless("", textPart, lastPart).bothWays() {
			w.post("/archive", multipartType, body).is(413).has(refusal).before(bodyLimit)
		}
	})
	overMCP(t, func(_ *testing.T, c client) {
		for name, start := range map[string]string{"form": "{", "upload": `{"files":["YQ=="],`} {
			c.call(name, exactly(start+list("v", 10000, `"a"`)[1:])).works()
			c.call(name, exactly(start+list("v", 10001, `"a"`)[1:])).has(refusal)
		}
	})
}

func TestAFileHasALimit(t *testing.T) {
	t.Parallel()
	overHTTP(t, func(_ *testing.T, w web) {
		const size = 300 << 20 // more than the server's memory
		w.post("/archive", multipartType, onePart(fileStart("file"), size)).works()
		w.post("/upload", multipartType, onePart(fileStart("files"), 2<<20)).works()
		w.post("/upload", multipartType, onePart(fileStart("files"), 2<<20+1)).is(413).has("must be at most 2MiB")
		huge := onePart(fileStart("files"), vast).bothWays()
		w.post("/upload", multipartType, huge[0]).is(413).has("limit of " + itoa(limits.UploadLimit) + " bytes").before(0)
		w.post("/upload", multipartType, huge[1]).is(413).has("must be at most 2MiB").before(2 << 20)
	})
	overMCP(t, func(_ *testing.T, c client) {
		file := func(size int) payload {
			return exactly(`{"files":["` + base64.StdEncoding.EncodeToString(make([]byte, size)) + `"]}`)
		}
		c.call("upload", file(2<<20)).works()
		c.call("upload", file(2<<20+1)).has("must be at most 2MiB")
	})
}

func TestTheNumberOfFilesHasALimit(t *testing.T) {
	t.Parallel()
	const refusal = "must have at most 100 files"
	overHTTP(t, func(_ *testing.T, w web) {
		file := fileStart("files") + "a\r\n"
		w.post("/upload", multipartType, exactly(strings.Repeat(file, 100)+lastPart)).works()
		w.post("/upload", multipartType, exactly(strings.Repeat(file, 101)+lastPart)).is(422).has(refusal)
		w.post("/upload", multipartType, endless("", file, lastPart).bothWays()[1]).is(422).has(refusal).before(0)
	})
	overMCP(t, func(_ *testing.T, c client) {
		c.call("upload", exactly(list("files", 100, `"YQ=="`))).works()
		c.call("upload", exactly(list("files", 101, `"YQ=="`))).has(refusal)
		c.call("upload", exactly(list("files", 10000, `"YQ=="`))).has(refusal)
	})
}

func TestTheTextBesideFilesHasALimit(t *testing.T) {
	t.Parallel()
	const refusal = "over the limit of 1048576 bytes"
	overHTTP(t, func(_ *testing.T, w web) {
		w.post("/upload", multipartType, onePart(textStart, 1<<20)).works()
		w.post("/upload", multipartType, onePart(textStart, 1<<20+1)).is(413).has(refusal)
		w.post("/upload", multipartType, onePart(textStart, vast).bothWays()[1]).is(413).has(refusal).before(1 << 20)
	})
	overMCP(t, func(_ *testing.T, c client) {
		c.call("upload", padded("", "", 1<<20).within(`{"files":["YQ=="],"v":["`, `"]}`)).works()
		c.call("upload", padded("", "", 1<<20+1).within(`{"files":["YQ=="],"v":["`, `"]}`)).has(refusal)
	})
}

func TestTheHeadersOfAPartHaveALimit(t *testing.T) {
	t.Parallel()
	const refusal = "over the limit of 10 MiB or 10000 lines"
	overHTTP(t, func(_ *testing.T, w web) {
		start, end := strings.TrimSuffix(fileStart("file"), "\r\n"), "\r\na\r\n"+lastPart
		w.post("/archive", multipartType, exactly(start+strings.Repeat("A: a\r\n", 9999)+end)).works()
		w.post("/archive", multipartType, exactly(start+strings.Repeat("A: a\r\n", 10000)+end)).is(413).has(refusal)
		w.post("/archive", multipartType, endless(start, "A: a\r\n", end)).is(413).has(refusal).before(0)
		w.post("/archive", multipartType, endless(start+"A: ", "a", "\r\n"+end)).is(413).has(refusal).before(10 << 20)
	})
}

func TestReportedFaultsHaveALimit(t *testing.T) {
	t.Parallel()
	const note = "only the first 100 faults are listed"
	overAll(t, func(t *testing.T, c caller) {
		for _, faults := range []int{100, 101, 130000} {
			got := c.call("json", exactly(list("numbers", faults, "-1"))).has("numbers[99]")
			if strings.Contains(got.text, "numbers[100]") || strings.Contains(got.text, note) != (faults > 100) {
				t.Errorf("%d faults: %.300s", faults, got.text)
			}
		}
	})
}

func TestAReportedFaultHasALimit(t *testing.T) {
	t.Parallel()
	overAll(t, func(t *testing.T, c caller) {
		name := strings.Repeat("a", 100)
		c.call("json", exactly(`{"`+name+`":1}`)).has(name + " is not a known")
		c.call("json", exactly(`{"`+name+`b":1}`)).has(name + "… is not a known")
		c.call("json", exactly(inside(31, `{"a":1}`))).has(strings.Repeat("in.", 31) + "a is not")
		c.call("json", exactly(inside(32, `{"a":1}`))).has(strings.Repeat("in.", 15) + "in…." + strings.Repeat("in.", 15) + "a is not")
		worst := inside(120, "{"+numbered(200, `"#`+strings.Repeat("a", 5000)+`":1`, ",")+"}")
		if got := c.call("json", exactly(worst)).has("is not a known"); len(got.text) > 64<<10 {
			t.Errorf("the answer has %d bytes", len(got.text))
		}
	})
}
