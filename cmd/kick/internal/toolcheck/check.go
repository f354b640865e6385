// Package toolcheck finds what keeps clients from taking a server's tools, and models from
// using them well.
package toolcheck

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/inspect"
)

// Rules are the names of the checks.
var Rules = []string{"name", "description", "schema", "auth", "size"}

const (
	longestName        = 64
	longestDescription = 1024
	mostTools          = 128
	mostTokens         = 2000
	bytesPerToken      = 4
)

var portableName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// A Report is the outcome of a check.
type Report struct {
	Tools    []Size    `json:"tools"`
	Tokens   int       `json:"tokens"`
	Findings []Finding `json:"findings"`
	Faults   int       `json:"faults"`
	Warnings int       `json:"warnings"`

	ignored []string
}

// A Size is what a tool's name, description and input schema take of a model's context.
type Size struct {
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
}

// A Finding is one thing to change.
type Finding struct {
	Level   Level  `json:"level"`
	Rule    string `json:"rule"`
	Tool    string `json:"tool,omitempty"`
	Site    string `json:"site,omitempty"`
	Message string `json:"message"`
}

// Level is how much a finding weighs.
type Level string

// The levels.
const (
	Fault   Level = "fault"
	Warning Level = "warning"
)

// A reporter takes a finding about one tool.
type reporter func(level Level, rule, format string, args ...any)

// Check looks at the tools of server, leaving out the ignored rules. A tool with no route, as
// from a URL, is not checked for auth.
func Check(server inspect.MCP, ignored []string) (Report, error) {
	r := Report{Tools: []Size{}, Findings: []Finding{}, ignored: ignored}
	named := map[string]bool{}
	for _, tool := range server.Tools {
		var d struct {
			Name, Description         string
			InputSchema, OutputSchema json.RawMessage
		}
		if err := json.Unmarshal(tool.Definition, &d); err != nil {
			return r, fmt.Errorf("a tool's definition cannot be read: %w", err)
		}
		report := r.about(d.Name, tool.Route.Site)
		if named[d.Name] {
			report(Fault, "name", "another tool has the same name")
		}
		named[d.Name] = true
		checkName(report, server.Name, d.Name)
		checkDescription(report, d.Description, tool.Route)
		checkSchemas(report, d.InputSchema, d.OutputSchema)
		if tool.Route.Method != "" && !tool.ReadOnly && !server.Auth && !tool.Route.Guarded && len(tool.Scopes) == 0 {
			report(Fault, "auth", "it writes, and anyone may call it: set mcp.Options.Auth, or put it behind auth.Guard")
		}
		if tool.Unlisted { // it takes nothing of the context until a model asks for it
			continue
		}
		size := Size{Name: d.Name, Bytes: len(d.Name) + len(d.Description) + len(d.InputSchema)}
		if size.Tokens = (size.Bytes + bytesPerToken - 1) / bytesPerToken; size.Tokens > mostTokens {
			report(Warning, "size", "it takes about %d tokens of every conversation: give it fewer or flatter arguments", size.Tokens)
		}
		r.Tools, r.Tokens = append(r.Tools, size), r.Tokens+size.Tokens
	}
	switch n := len(r.Tools); {
	case n == 0:
		r.about("", "")(Warning, "size", "the server has no tools: mark a route with mcp.Tool")
	case n > mostTools:
		r.about("", "")(Warning, "size", "the server has %d tools, and some clients take no more than %d: see mcp.Options.Search", n, mostTools)
	}
	return r, nil
}

func (r *Report) about(tool, site string) reporter {
	return func(level Level, rule, format string, args ...any) {
		if slices.Contains(r.ignored, rule) {
			return
		}
		if r.Findings = append(r.Findings, Finding{level, rule, tool, site, fmt.Sprintf(format, args...)}); level == Fault {
			r.Faults++
		} else {
			r.Warnings++
		}
	}
}

func checkName(report reporter, server, name string) {
	if !portableName.MatchString(name) {
		report(Fault, "name", "model APIs take only letters, digits, _ and - in a name, and one bad name can hide every tool")
	}
	if prefixed := "mcp__" + server + "__" + name; len(name) > longestName {
		report(Fault, "name", "the name has %d characters, and model APIs take %d", len(name), longestName)
	} else if len(prefixed) > longestName {
		report(Warning, "name", "a client that adds the server's name makes it %s, which is over %d characters", prefixed, longestName)
	}
}

func checkDescription(report reporter, text string, route inspect.Route) {
	switch n := len([]rune(text)); {
	case strings.TrimSpace(text) == "" || text == route.Method+" "+route.Path:
		report(Fault, "description", "it has no description: say what it does in mcp.Tool{Description: \"…\"}, or give it a routing.Summary")
	case n > longestDescription:
		report(Warning, "description", "the description has %d characters, and some clients take only %d", n, longestDescription)
	}
}
