package catalog

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/mcp/internal/search"
)

// The names of search mode's own tools.
const (
	searchTools     = "search_tools"
	describeTool    = "describe_tool"
	callRead        = "call_read_tool"
	callWrite       = "call_write_tool"
	callDestructive = "call_destructive_tool"
)

// fixed is the behaviour of one of those. They have no route: like a list, they read only the catalog.
type fixed struct {
	// find, if set, is the rest of Find.
	find   func(*Request, *snapshot, *Item) *Error
	answer func(*Request, *snapshot) ([]byte, *slip)
}

// A slip is a model's mistake in a call of a fixed tool. It is a result, so that the model reads it.
type slip struct{ code, message string }

func invalid(format string, args ...any) *slip {
	return &slip{"invalid_arguments", fmt.Sprintf(format, args...)}
}

// SearchTools returns search mode's own tools. They are the same for every caller and at
// every moment, so a client that lists tools only once misses nothing.
func SearchTools(site boot.Site) []*Item {
	const (
		name  = `"name":{"type":"string","description":"The tool's name, from search_tools"}`
		call  = name + `,"arguments":{"type":"object","description":"The tool's arguments, as describe_tool gives their schema","additionalProperties":{}}`
		reads = `"readOnlyHint":true,"destructiveHint":false,"idempotentHint":true`
		local = reads + `,"openWorldHint":false`
	)
	tool := func(name, title, description, properties, required, hints string, f *fixed) *Item {
		return &Item{Site: site, Key: name, ReadOnly: strings.HasPrefix(hints, reads), fixed: f, Listing: fmt.Appendf(nil,
			`{"name":%q,"title":%q,"description":%q,"inputSchema":{"type":"object","properties":{%s},"required":[%q],"additionalProperties":false},"annotations":{%s}}`,
			name, title, description, properties, required, hints)}
	}
	query := fmt.Sprintf(`"query":{"type":"string","description":"An action and what it acts on, such as: cancel subscription"},`+
		`"limit":{"type":"integer","description":"How many tools to return","minimum":1,"maximum":%d,"default":%d}`, mostFound, usualFound)
	caller := func(e effect) *fixed { return &fixed{find: e.relay, answer: refuseRelay} }
	return []*Item{
		tool(searchTools, "Find tools", "Find this server's tools, most of which are not listed. Search by keywords before you conclude that something cannot be done, "+
			"and try other words if nothing fits. Then get a tool's arguments from describe_tool, and run it with the tool that its callWith names.",
			query, "query", local, &fixed{answer: searcher{search.New()}.answer}),
		tool(describeTool, "Describe a tool", "Get the full description and the schemas of a tool that search_tools found.",
			name, "name", local, &fixed{answer: describe}),
		tool(callRead, "Call a tool that reads", "Run a tool that search_tools found and that changes nothing.",
			call, "name", reads, caller(reading)),
		tool(callWrite, "Call a tool that adds", "Run a tool that search_tools found and that makes changes, but destroys nothing.",
			call, "name", `"readOnlyHint":false,"destructiveHint":false,"idempotentHint":false`, caller(writing)),
		tool(callDestructive, "Call a tool that may destroy", "Run a tool that search_tools found and that may change or delete what exists.",
			call, "name", `"readOnlyHint":false,"destructiveHint":true,"idempotentHint":false`, caller(destroying)),
	}
}

func (c *Catalog) answerFixed(r *Request, dst []byte) ([]byte, error) {
	text, wrong := r.item.fixed.answer(r, c.current())
	if wrong != nil {
		return c.failure(dst, r, wrong.code, wrong.message)
	}
	return c.finish(appendText(dst, text), r, complete, nil), nil
}

// readFixed reads the arguments of a fixed tool: a string that it requires, and one other
// if it has one. As on any tool, null and "" are absent, and a string may hold the other's JSON.
func readFixed(arguments []byte, required, optional string) (text string, other []byte, wrong *slip) {
	var members map[string]jsonx.Raw
	if len(arguments) > 0 && jsonx.Unmarshal(arguments, &members) != nil {
		return "", nil, invalid("the arguments must be a JSON object")
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if name != required && (name != optional || name == "") && jsonx.KindOf(members[name]) != jsonx.Null {
			return "", nil, invalid("%q is not an argument here; this tool takes only %s", shape.Clip(name), strings.TrimSuffix(required+" and "+optional, " and "))
		}
	}
	if jsonx.Unmarshal(members[required], &text) != nil || strings.TrimSpace(text) == "" {
		return "", nil, invalid("%s is required, as a string", required)
	}
	other = members[optional]
	if inside := ""; jsonx.KindOf(other) == jsonx.String && jsonx.Unmarshal(other, &inside) == nil {
		if other = []byte(strings.TrimSpace(inside)); len(other) > 0 && !jsonx.Valid(other) {
			return "", nil, invalid("%s is a string that does not hold valid JSON", optional)
		}
	}
	if len(other) == 0 || jsonx.KindOf(other) == jsonx.Null {
		other = nil
	}
	return text, other, nil
}
