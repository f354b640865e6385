package mcp_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/kick/kicktest"
)

// A generatedObject is a JSON object whose values are raw text or other objects, so it can be malformed.
type generatedObject map[string]any

func (o generatedObject) String() string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(o)) {
		members = append(members, fmt.Sprintf(`"%s":%s`, name, o[name]))
	}
	return "{" + strings.Join(members, ",") + "}"
}

func pickFrom[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// Answers to the question "name": those that go-sdk takes, and those that it refuses or may round.
var (
	cleanResponses = []string{
		`{"name":{"action":"accept","content":{"text":"Ada"}}}`, `{ "name" : { "other" : 1, "content" : { "text" : "<\u00e9" }, "action" : "accept" } }`,
		`{"name":{"action":"accept","content":{"text":5.0,"a":[1e2]}}}`, `{"name":{"action":"decline"},"other":{"action":"cancel"}}`,
		`{"name":{"roots":[{"uri":"file:///a"}]}}`, `{"name":{"role":"assistant","model":"m","content":{"type":"text","text":"a"}}}`, `{}`, `null`,
	}
	oddResponses = []string{
		`{"name":{"action":"accept","content":{"text":9007199254740993}}}`, `{"name":{"action":"accept","content":{"text":1e999}}}`, `{"name":{"action":5}}`,
		`{"name":{"action":"accept","content":[]}}`, `{"name":{"action":"accept","action":"cancel"}}`, `{"name":{}}`, `{"name":null}`, `{"name":{"roots":[null]}}`,
		`{"name":{"role":"user"}}`, `{"name":{"role":"user","content":[null]}}`, `{"name":{"role":"user","content":[]}}`, `{"name":{"Action":"accept"}}`,
	}
)

// generateAnswer returns the request that follows body, if the server has replied with a question.
// It is clean if changes is 0.
func generateAnswer(random *rand.Rand, body, reply string, changes int) (answer string, asked bool) {
	state, responses := statePattern.FindString(reply), pickFrom(random, cleanResponses...)
	if state == "" || strings.Contains(body, `"inputResponses"`) {
		return "", false
	}
	switch changes {
	case 1:
		responses = pickFrom(random, oddResponses...)
	case 2:
		state = strings.Replace(state, `:"`, `:"x`, 1)
	}
	return strings.Replace(body, `"params":{`, `"params":{`+state+`,"inputResponses":`+responses+",", 1), true
}

// generateRequest returns a request that is clean but for the given number of changes.
func generateRequest(random *rand.Rand, c rawClient, changes int) (rawClient, string) {
	const prefix = "io.modelcontextprotocol/"
	pick := func(from ...string) string { return pickFrom(random, from...) }
	meta, capabilities, info := generatedObject{}, generatedObject{}, generatedObject{"name": `"raw"`, "version": `"1"`}
	params, ref, argument := generatedObject{"_meta": meta}, generatedObject{}, generatedObject{}
	method, name := pick("tools/call", "tools/call", "tools/call", "resources/read", "prompts/get", "list", "completion/complete"), ""
	switch method {
	case "list":
		method = pick("tools/list", "resources/list", "resources/templates/list", "prompts/list", "server/discover")
	case "completion/complete":
		ref["type"], ref["name"] = `"ref/prompt"`, pick(`"greet"`, `"greet"`, `"bill"`, `"secret"`, `"ask"`, `"unknown"`)
		if random.IntN(4) == 0 {
			ref = generatedObject{"type": `"ref/resource"`, "uri": pick(`"page://{page}"`, `"note://readme"`, `"note://secret"`, `"page://one"`)}
		}
		argument["name"], argument["value"] = pick(`"text"`, `"page"`, `""`), pick(`""`, `"<é\n"`)
		if params["ref"], params["argument"] = ref, argument; random.IntN(2) == 0 {
			params["context"] = pick(`{}`, `null`, `{"arguments":{}}`, `{"arguments":{"times":"2","a":"\u00e9"}}`, `{"arguments":{"times":null}}`)
		}
	case "prompts/get":
		name = pick("greet", "greet", "greet", "greet", "bill", "secret", "ask", "ask", "unverified", "unverified", "unknown")
		if params["name"] = strconv.Quote(name); random.IntN(5) > 0 {
			params["arguments"] = pick(`{}`, `{"text":"<é\n\u2028>"}`, `{ "times" : "2", "text" : "" }`, `{"times":"9"}`, `{"times":"x","text":"a"}`, `{"texy":"a"}`, `{"z":"1","times":"x","a":"2"}`)
		}
		if changes > 0 && random.IntN(3) == 0 {
			changes--
			params["arguments"] = pick(`{"times":2}`, `{"text":null}`, `{"text":"a","times":true}`, `{"text":["a"]}`, `{"text":{"a":"b"}}`, `["a"]`, `"a"`, `null`)
		}
	case "tools/call":
		name = pick("echo", "echo", "whoami", "pay", "secret", "unknown", "fail", "panic", "report", "report", "ask", "ask", "regional")
		params["name"] = strconv.Quote(name)
		if name == "echo" || name == "regional" {
			params["arguments"] = pick(`{}`, `{"text":"<é\n\u2028>"}`, `{"text":5}`, `{ "texy" : 9007199254740993 }`, `{"text":"clientInfo"}`, `{"region":"eu"}`)
		}
	case "resources/read":
		name = pick("note://readme", "note://ledger", "note://secret", "note://fail", "note://report", "page://one", "page://missing", "unknown")
		params["uri"] = strconv.Quote(name)
	}
	if name == "unverified" || random.IntN(10) == 0 {
		params["inputResponses"] = pick(cleanResponses...)
	}
	message := generatedObject{"jsonrpc": `"2.0"`, "id": pick("1", "0", "-5", `"a"`, `""`, `"\u00e9<"`, "9007199254740993", "-9223372036854775808"), "method": strconv.Quote(method), "params": params}
	if random.IntN(2) == 0 {
		meta["progressToken"] = pick("1", `"p"`, "0", `""`)
	}
	if c.era == kicktest.Modern {
		meta[prefix+"protocolVersion"], meta[prefix+"clientCapabilities"], meta[prefix+"clientInfo"] = `"2026-07-28"`, capabilities, info
		meta[prefix+"logLevel"] = pick(`"debug"`, `"error"`)
		if random.IntN(2) == 0 {
			capabilities["elicitation"] = pick(`{}`, `{"form":{}}`, `{"url":{}}`)
		}
		c = c.with("Mcp-Method", method).with("Mcp-Name", name)
	}

	odd := func(o generatedObject, names ...string) {
		if name := pick(names...); random.IntN(6) == 0 {
			delete(o, name)
		} else {
			o[name] = pick("null", "null", "true", "5", "-0", "1.5", "1e2", "9007199254740993", "9223372036854775808", `""`, `"x"`, `"2025-11-25"`, `"2099-01-01"`, `"debug"`,
				"[]", "[1]", "{}", "{}", `{"x":1}`, `{"x":1,"x":2}`, `{"form":5}`, `{"listChanged":"x"}`, `"\ud800"`, "\"\xff\"")
		}
	}
	header := func(name string, values ...string) {
		if random.IntN(6) == 0 {
			c = c.with(name)
		} else {
			c = c.with(name, strings.Split(pick(values...), "|")...)
		}
	}
	wrap := "%s"
	encoded := base64.StdEncoding.EncodeToString([]byte(name))
	for range changes {
		pickFrom(random,
			func() {
				odd(message, "id", "id", "jsonrpc", "method", "params", "result", "error", "ID", "Method", "other")
			},
			func() {
				odd(params, "name", "uri", "arguments", "_meta", "cursor", "requestState", "inputResponses", "ref", "requestId", "Name", "Arguments", "Cursor", "task",
					"argument", "context", "Argument", "RequestState")
			},
			func() {
				odd(pickFrom(random, ref, argument), "type", "name", "uri", "value", "Name", "Type")
			},
			func() { ref["name"], ref["uri"] = `"greet"`, `"page://{page}"` },
			func() { params["inputResponses"] = pick(oddResponses...) },
			func() {
				odd(meta, "progressToken", "ProgressToken", "traceparent", prefix+"protocolVersion", prefix+"clientInfo", prefix+`client\u0049nfo`,
					prefix+"clientCapabilities", prefix+"logLevel", prefix+"loglevel")
			},
			func() {
				odd(capabilities, "elicitation", "Elicitation", "sampling", "roots", "Roots", "experimental", "extensions", "other")
			},
			func() { odd(info, "name", "Name", "version", "icons", "title", "other") },
			func() {
				message["method"] = pick(`"ping"`, `"resources/list"`, `"prompts/list"`, `"prompts/get"`, `"Tools/Call"`, `"tools\/call"`, `"tools/list"`,
					`"server/discover"`, `"completion/complete"`)
			},
			func() {
				header("Mcp-Protocol-Version", "2026-07-28", "2025-11-25", "2025-03-26", "2024-11-05", "2099-01-01", "1999", "x", "", "2026-07-28|2025-11-25", string(c.era+"|"+c.era))
			},
			func() {
				header("Accept", "*/*", "application/json", "text/event-stream", "text/*, application/*", "application/json|text/event-stream", "APPLICATION/JSON;q=1,text/event-stream", "")
			},
			func() {
				header("Content-Type", "Application/JSON; charset=UTF-8", "application/json; charset", "application/json;", "application/x+json", "text/plain", "text/plain|application/json")
			},
			func() {
				header("Mcp-Name", "whoami", "=?base64?"+encoded+"?=", "=?base64?"+encoded+"!?=", "", name+"|other", name+"|"+name)
			},
			func() { header("Mcp-Method", method+"|"+method) },
			func() {
				header(pick("Mcp-Method", "Last-Event-Id", "Mcp-Param-Region", "Mcp-Session-Id"), "tools/list", "eu", "")
			},
			func() { header("Authorization", "Bearer eve", "Bearer error", "bearer ada-renewed", "Bearer bob") },
			func() { wrap = pick("[%s]", "\xef\xbb\xbf%s", " \r\n%s\n", "%s}", "%s{}", "%.40s") },
		)()
	}
	return c, fmt.Sprintf(wrap, message)
}
