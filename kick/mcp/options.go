package mcp

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
	"github.com/kickgo/kickgo/kick/routing"
)

// Options configure the adapter. Only Name is required.
type Options struct {
	// Name is how clients know the server.
	Name string
	// Version is the server's own. Default: 0.0.0.
	Version string
	// Description is for people, in a client's interface.
	Description string
	// Instructions tell a model how to use the server.
	Instructions string
	// Transport is how Run serves. Default: [HTTP]. KICK_MCP_STDIO=1 forces [Stdio].
	Transport Transport

	// Mode says which routes are tools. Default: [Explicit].
	Mode Mode
	// Include lists the HTTP methods that [Auto] exposes. Default: all.
	Include []string
	// Exclude lists the paths that [Auto] never exposes, even if marked. A pattern is tried
	// on a route's whole path and on each tail of it that starts at a slash. A * crosses
	// slashes, and both /admin and /admin/* cover /admin and all below it.
	Exclude []string
	// ExposeWhen makes tools of the routes that it matches, such as those with a flag.
	ExposeWhen routing.Test
	// HideWhen keeps the routes that it matches from being tools or resources, whatever else is said.
	HideWhen routing.Test
	// ToolName names a tool that has no name of its own. Default: [DefaultName].
	ToolName func(routing.Route) string
	// NoOutputSchemas stops output schemas from being derived from result types.
	NoOutputSchemas bool
	// Search, from [NewSearch], keeps tools/list small however many tools there are.
	// Default: every tool is listed.
	Search *Search

	// Path is the endpoint's. Default: BasePath + /messages.
	Path string
	// BasePath is the folder of the default Path, and has no effect once Path is set. Default: /_mcp.
	BasePath string
	// Stateless gives 2025 clients no sessions, so that any replica can take any request.
	// They then get no change notices or questions. 2026-07-28 is always stateless.
	Stateless bool
	// MaxSessions caps sessions, and separately listen streams. Past it comes 503. Default: 1000.
	MaxSessions int
	// MaxSessionsPerCaller caps both for each caller whom Auth has let in. Past it comes 429,
	// unless one of their sessions on that host has been idle for a minute and SessionIdleTimeout
	// is not negative: that one is closed to make room.
	// Default: 100, or half of MaxSessions if that is less.
	MaxSessionsPerCaller int
	// SessionIdleTimeout closes a session that has no call or stream open for this long.
	// Default: 30 minutes. Negative means never.
	SessionIdleTimeout time.Duration
	// AllowedOrigins are the web pages that may call the endpoint, such as
	// https://app.example.com, https://*.example.com for all below it, or "*" for any.
	// Default: none. Clients that are not browsers send no origin, and need no entry.
	AllowedOrigins []string
	// AllowedHosts are the hosts that are served; others get 403. An entry without a port
	// matches any port. Default: any host.
	AllowedHosts []string
	// AllowedHostsFunc allows further hosts, such as tenants'. It gets the name in lower
	// case, without a port.
	AllowedHostsFunc func(hostname string) bool
	// TrustProxy believes the X-Forwarded headers of whoever connects to the endpoint.
	// The app's TrustedProxies do so for known addresses only, and for routes too.
	TrustProxy bool

	// Auth checks every request to the endpoint. Default: none, though routes keep their guards.
	Auth *Auth
	// ProtectedResource serves the OAuth metadata that tells clients where to get a token.
	// Default: none, unless Auth's verifier names its issuer, as one from auth/oidc does.
	ProtectedResource *ProtectedResource

	// ToolFilter says which tools a caller has. To them, the others do not exist. Like the two
	// filters below, it runs on every list and every use, and hides the item if it panics.
	ToolFilter func(tool ToolSummary, call Call) bool
	// ResourceFilter says which resources a caller has. For a template it is asked again with each concrete URI.
	ResourceFilter func(resource ResourceSummary, call Call) bool
	// PromptFilter says which prompts a caller has.
	PromptFilter func(prompt PromptSummary, call Call) bool
	// ForwardHeaders are copied from the MCP request to the route's. A list replaces the
	// default: Authorization, Cookie, X-Request-Id, Traceparent and Tracestate.
	ForwardHeaders []string
	// ToolTimeout ends a call, a read or a prompt that works for longer. Default: no limit.
	ToolTimeout time.Duration
	// MaxResultBytes is the largest answer of a route that can become a result. Default: 4 MiB.
	MaxResultBytes int
	// Cache says how clients may keep lists. Default: not at all.
	Cache Cache
	// Updates carries [Server.ResourceUpdated] to the subscribers on other replicas.
	// Default: only those on this one are told.
	Updates Topic

	// RequestStateKey signs the state that carries answers from round to round. Replicas
	// must share it. It has at least 32 bytes. Default: random, for this process.
	RequestStateKey []byte
	// QuestionTimeout is how long a question waits for its answer. Default: 10 minutes.
	QuestionTimeout time.Duration
}

// Transport is how a server meets its clients.
type Transport string

// The values of Options.Transport.
const (
	// HTTP is Streamable HTTP, on the app's own port.
	HTTP Transport = "http"
	// Stdio serves one client on stdin and stdout, and opens no port.
	Stdio Transport = "stdio"
	// SSE is another name for HTTP. The older HTTP+SSE transport is not served.
	SSE Transport = "sse"
)

// Mode says which routes are tools.
type Mode string

// The values of Options.Mode.
const (
	// Explicit exposes the routes that have a [Tool] mark or match ExposeWhen.
	Explicit Mode = "explicit"
	// Auto also exposes every typed route that Include and Exclude let through.
	Auto Mode = "auto"
)

// Cache lets clients on 2026-07-28 keep a result.
type Cache struct {
	// TTL is how long a result stays fresh. Default: it is not kept.
	TTL time.Duration
	// Public lets a cache give one caller's result to another. Default: only its own caller may have it.
	Public bool
}

// complete fills in the defaults, and reports what is wrong.
func (o *Options) complete() error {
	var faults []error
	check := func(ok bool, format string, args ...any) {
		if !ok {
			faults = append(faults, boot.Faultf(format, args...))
		}
	}
	o.Version, o.Transport, o.Mode = cmp.Or(o.Version, "0.0.0"), cmp.Or(o.Transport, HTTP), cmp.Or(o.Mode, Explicit)
	o.Path = pipeline.JoinPath(cmp.Or(o.Path, cmp.Or(o.BasePath, "/_mcp")+"/messages"))
	o.MaxSessions, o.SessionIdleTimeout = cmp.Or(o.MaxSessions, 1000), cmp.Or(o.SessionIdleTimeout, 30*time.Minute)
	o.MaxSessionsPerCaller = cmp.Or(o.MaxSessionsPerCaller, min(100, max(o.MaxSessions/2, 1)))
	o.MaxResultBytes, o.QuestionTimeout = cmp.Or(o.MaxResultBytes, 4<<20), cmp.Or(o.QuestionTimeout, 10*time.Minute)
	if o.ToolName == nil {
		o.ToolName = DefaultName
	}
	if len(o.RequestStateKey) == 0 {
		o.RequestStateKey = []byte(rand.Text() + rand.Text())
	}
	forwarded, err := toolmap.Forwarded(o.ForwardHeaders)
	o.ForwardHeaders, o.Include = forwarded, normalized(o.Include, strings.ToUpper)

	check(o.Name != "", "Name is required")
	check(slices.Contains([]Transport{HTTP, Stdio, SSE}, o.Transport), "Transport is %q, which is not http, stdio or sse", o.Transport)
	check(o.Mode == Explicit || o.Mode == Auto, "Mode is %q, which is not explicit or auto", o.Mode)
	check(o.Mode == Auto || len(o.Include)+len(o.Exclude) == 0, "Include and Exclude have no effect unless Mode is mcp.Auto; to hide a marked route, use HideWhen")
	check(!strings.ContainsAny(o.Path, ":*"), "Path is %s, but the endpoint's path has no parameters", o.Path)
	check(min(o.MaxSessions, o.MaxSessionsPerCaller, o.MaxResultBytes) > 0 && min(o.ToolTimeout, o.QuestionTimeout, o.Cache.TTL) >= 0,
		"MaxSessions, MaxSessionsPerCaller, MaxResultBytes, ToolTimeout, QuestionTimeout and Cache.TTL cannot be negative")
	check(len(o.RequestStateKey) >= 32, "RequestStateKey has %d bytes, and needs at least 32", len(o.RequestStateKey))
	check(!o.Cache.Public || o.ToolFilter == nil && o.ResourceFilter == nil && o.PromptFilter == nil,
		"Cache.Public would share lists that a filter makes different for each caller")
	for _, method := range o.Include {
		check(slices.Contains([]string{"GET", "POST", "PUT", "PATCH", "DELETE"}, method), "Include has %q, which is not GET, POST, PUT, PATCH or DELETE", method)
	}
	return errors.Join(append(faults, err)...)
}

func (o *Options) slots(of string) *gate.Slots {
	return &gate.Slots{Of: of, Max: o.MaxSessions, PerCaller: o.MaxSessionsPerCaller}
}

// normalized returns a copy of list with each entry trimmed and in its usual form.
func normalized(list []string, form func(string) string) []string {
	out := make([]string, len(list))
	for i, entry := range list {
		out[i] = form(strings.TrimSpace(entry))
	}
	return out
}
