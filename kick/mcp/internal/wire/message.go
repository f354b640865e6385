package wire

import (
	"encoding/json"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

const (
	modern   = "2026-07-28"
	maxBatch = 64

	methodInitialize = "initialize"
	methodListen     = "subscriptions/listen"
	methodCancelled  = "notifications/cancelled"
)

// A message is as much of a JSON-RPC message as the gate and the direct path look at.
// What it shares with go-sdk has go-sdk's types, so a message that decodes here does there.
type message struct {
	JSONRPC string    `json:"jsonrpc"`
	ID      jsonx.Raw `json:"id"`
	Method  string    `json:"method"`
	Params  params    `json:"params"`
	Error   jsonx.Raw `json:"error"`

	exact bool // it decoded without leniency
}

type params struct {
	Name      string                 `json:"name"`
	URI       string                 `json:"uri"`
	Arguments jsonx.Raw              `json:"arguments"`
	RequestID jsonx.Raw              `json:"requestId"`
	Cursor    jsonx.Raw              `json:"cursor"`
	State     jsonx.Raw              `json:"requestState"`
	Responses jsonx.Raw              `json:"inputResponses"`
	Ref       *sdk.CompleteReference `json:"ref"`
	Meta      struct {
		Version       string              `json:"io.modelcontextprotocol/protocolVersion"`
		Client        *sdk.Implementation `json:"io.modelcontextprotocol/clientInfo"`
		Capabilities  *capabilities       `json:"io.modelcontextprotocol/clientCapabilities"`
		LogLevel      string              `json:"io.modelcontextprotocol/logLevel"`
		ProgressToken jsonx.Raw           `json:"progressToken"`
	} `json:"_meta"`
}

// capabilities tells a client with roots from one without, which go-sdk's own tags do not.
type capabilities struct {
	sdk.ClientCapabilities
	Roots *sdk.RootCapabilities `json:"roots"` //nolint:staticcheck // deprecated, and still in use
}

var errRepeatedName = catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "a name appears twice in one JSON object")

// parse reads one message. What is malformed in other ways than a repeated name is left for
// go-sdk to refuse, with only its outline read.
func (m *message) parse(data []byte) *catalog.Error {
	err := jsonx.Unmarshal(data, m)
	if m.exact = err == nil; m.exact {
		return nil
	}
	if jsonx.IsDuplicateName(err) {
		return errRepeatedName
	}
	var outline struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
		Params struct {
			Name, URI string
			Meta      struct {
				Version string `json:"io.modelcontextprotocol/protocolVersion"`
			} `json:"_meta"`
		} `json:"params"`
	}
	_ = json.Unmarshal(data, &outline) // it fills what it can
	*m = message{ID: jsonx.Raw(outline.ID), Method: outline.Method, Params: params{Name: outline.Params.Name, URI: outline.Params.URI}}
	m.Params.Meta.Version = outline.Params.Meta.Version
	return nil
}

// splitBatch returns the messages of a batch.
func splitBatch(data []byte) ([]json.RawMessage, *catalog.Error) {
	const most = 1 << 22 // values, far above what 64 messages within the body limit need
	tree, err := jsonx.Parse(data, most)
	if err != nil {
		return nil, catalog.Refusal(http.StatusBadRequest, catalog.CodeParse, "the batch is not valid JSON: %v", err)
	}
	defer tree.Release()
	if n := tree.Root().Len(); n == 0 || n > maxBatch {
		return nil, catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "a batch holds from 1 to %d messages", maxBatch)
	}
	var all []json.RawMessage
	for _, n := range tree.Root().Children() {
		all = append(all, n.Raw())
	}
	return all, nil
}

// id returns the message's id if it is one that can be sent back as it came, or nil.
func (m *message) id() []byte {
	if isToken(m.ID) {
		return m.ID
	}
	return nil
}

// isToken reports whether raw is a string, or an integer that survives being a float64.
func isToken(raw []byte) bool {
	const exactDigits = 15
	if len(raw) == 0 || raw[0] == '"' {
		return len(raw) > 0
	}
	for i, c := range raw {
		if (c < '0' || c > '9') && (i > 0 || c != '-') {
			return false
		}
	}
	return len(raw) <= exactDigits
}

// subject fills in which item r names, and reports whether the catalog answers its method.
func subject(r *catalog.Request, method, name, uri string, ref *sdk.CompleteReference) bool {
	switch r.Method = method; {
	case method == catalog.CallTool:
		r.Kind, r.Name = catalog.Tool, name
	case method == catalog.GetPrompt:
		r.Kind, r.Name = catalog.Prompt, name
	case method == catalog.ReadResource:
		r.Kind, r.Name = catalog.Resource, uri
	case method == catalog.Complete && ref != nil && ref.Type == "ref/prompt":
		r.Kind, r.Name = catalog.Prompt, ref.Name
	case method == catalog.Complete && ref != nil:
		r.Kind, r.Name = catalog.Resource, ref.URI
	default:
		return method == catalog.ListTools || method == catalog.ListResources || method == catalog.ListTemplates || method == catalog.ListPrompts
	}
	return true
}

func abilities(c *sdk.ClientCapabilities) ask.Abilities {
	if c == nil {
		return ask.Abilities{}
	}
	// A client that names no mode of elicitation takes forms.
	forms := c.Elicitation != nil && (c.Elicitation.Form != nil || c.Elicitation.URL == nil)
	return ask.Abilities{Elicitation: forms, Sampling: c.Sampling != nil, Roots: c.RootsV2 != nil}
}

func (c *capabilities) abilities() ask.Abilities {
	if c == nil {
		return ask.Abilities{}
	}
	can := abilities(&c.ClientCapabilities)
	can.Roots = c.Roots != nil
	return can
}
