package catalog

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
)

// ModernVersion is the revision of the protocol that has no handshake and no sessions.
const ModernVersion = "2026-07-28"

// LegacyVersions are the earlier revisions that are served, all in the same way.
var LegacyVersions = []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"}

// The methods that the catalog answers.
const (
	ListTools     = "tools/list"
	CallTool      = "tools/call"
	ListResources = "resources/list"
	ListTemplates = "resources/templates/list"
	ReadResource  = "resources/read"
	ListPrompts   = "prompts/list"
	GetPrompt     = "prompts/get"
	Complete      = "completion/complete"
)

// A Request is one message for the catalog, whichever way it came.
type Request struct {
	Caller
	Method    string
	Kind      Kind   // of the item that it names
	Name      string // or the URI
	Arguments []byte
	Cursor    string
	State     string
	Responses map[string]json.RawMessage

	Modern        bool // on 2026-07-28 or later
	Can           ask.Abilities
	ProgressToken []byte // as JSON
	LogLevel      string // empty for no log messages
	Peer          Peer
	Meta          *TraceContext // may be nil

	// Ask puts a question to a 2025 client. It is nil where there is no session to use.
	Ask func(context.Context, ask.Request) ([]byte, error)

	catalog  *Catalog
	item     *Item
	relayed  *relayed // of a call through one of search mode's callers
	observed *observation
	failed   bool // its result is a tool's error
	mirrored bool // its Mcp-Param headers have been checked

	mu       sync.Mutex // guards the rest, which a handler reaches from any goroutine
	round    *ask.Round
	progress float64
	reported bool
	over     bool
}

// A Peer takes notifications for the client, on the request's own stream.
type Peer interface {
	Notify(message []byte)
}

// Catalog returns the catalog that is answering r.
func (r *Request) Catalog() *Catalog { return r.catalog }

// Round returns the questions of r's operation.
func (r *Request) Round() *ask.Round {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.round == nil {
		r.round = ask.NewRound()
	}
	return r.round
}

// Progress tells the client how far the call has got, if it asked to know. The protocol has
// progress only rise, so a handler that runs again says nothing until it passes its mark.
func (r *Request) Progress(done, total float64, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ProgressToken == nil || r.reported && done <= r.progress || math.IsNaN(done+total) || math.IsInf(done+total, 0) {
		return
	}
	r.progress, r.reported = done, true
	params := strconv.AppendFloat(slices.Concat([]byte(`{"progressToken":`), r.ProgressToken, []byte(`,"progress":`)), done, 'f', -1, 64)
	if total > 0 {
		params = strconv.AppendFloat(append(params, `,"total":`...), total, 'f', -1, 64)
	}
	if message != "" {
		params = jsonx.AppendQuote(append(params, `,"message":`...), message)
	}
	r.notify("notifications/progress", params)
}

var logLevels = []string{"debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"}

// Log sends the client a log message, if it has asked for that level.
func (r *Request) Log(level, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if least := slices.Index(logLevels, r.LogLevel); least >= 0 && slices.Index(logLevels, level) >= least {
		r.notify("notifications/message", jsonx.AppendQuote([]byte(`{"level":"`+level+`","data":`), message))
	}
}

// notify sends a notification whose params lack only their closing brace.
func (r *Request) notify(method string, params []byte) {
	if !r.over && r.Peer != nil {
		r.Peer.Notify(slices.Concat([]byte(`{"jsonrpc":"2.0","method":"`+method+`","params":`), params, []byte("}}")))
	}
}

// end silences a handler that outlives its call.
func (r *Request) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.over = true
}
