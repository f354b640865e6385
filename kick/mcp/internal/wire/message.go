package wire

import (
	"encoding/json"
	"net/http"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

const (
	modern = catalog.ModernVersion

	methodInitialize = "initialize"
	methodDiscover   = "server/discover"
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

	exact  bool               // it decoded without leniency, and go-sdk would too
	client sdk.Implementation // Params.Meta.Client starts here, so only a null makes that nil
}

type params struct {
	Name      string                     `json:"name"`
	URI       string                     `json:"uri"`
	Arguments jsonx.Raw                  `json:"arguments"`
	RequestID jsonx.Raw                  `json:"requestId"`
	Cursor    jsonx.Raw                  `json:"cursor"`
	State     string                     `json:"requestState"`
	Responses sdk.InputResponseMap       `json:"inputResponses"`
	Ref       *reference                 `json:"ref"`
	Argument  sdk.CompleteParamsArgument `json:"argument"`
	Context   *sdk.CompleteContext       `json:"context"`
	Meta      struct {
		Version       string              `json:"io.modelcontextprotocol/protocolVersion"`
		Client        *sdk.Implementation `json:"io.modelcontextprotocol/clientInfo"`
		Capabilities  *capabilities       `json:"io.modelcontextprotocol/clientCapabilities"`
		LogLevel      string              `json:"io.modelcontextprotocol/logLevel"`
		ProgressToken jsonx.Raw           `json:"progressToken"`
		Traceparent   jsonx.Raw           `json:"traceparent"`
		Tracestate    jsonx.Raw           `json:"tracestate"`
		Baggage       jsonx.Raw           `json:"baggage"`
	} `json:"_meta"`
}

// A reference is go-sdk's, without its costly UnmarshalJSON. What that checks, [subject] does.
type reference sdk.CompleteReference

var messages = sync.Pool{New: func() any { return new(message) }}

func newMessage() *message { return messages.Get().(*message) }

// release recycles m, but nothing that it points to, so what was copied from it stays good.
func (m *message) release() {
	*m = message{}
	messages.Put(m)
}

// capabilities tells a client with roots from one without, which go-sdk's own tags do not.
type capabilities struct {
	sdk.ClientCapabilities
	Roots *sdk.RootCapabilities `json:"roots"` //nolint:staticcheck // deprecated, and still in use
}

// parse reads one message. It refuses text that two readers could take differently, since the
// gate must judge the very call that go-sdk runs: go-sdk would take the last of a repeated
// name, and ignore what trails. A member of the wrong type is left for go-sdk to judge.
func (m *message) parse(data []byte, maxValues int) *catalog.Error {
	var size gauge
	if !isSlight(data) {
		size = measure(data)
	}
	if refusal := size.refusal(maxValues); refusal != nil {
		m.ID = skim(data)
		return refusal
	}
	m.Params.Meta.Client = &m.client
	if jsonx.Unmarshal(data, m) == nil {
		m.exact = size.huge == 0 || size.huge == measure(m.Params.Arguments).huge // go-sdk reads the rest into floats
		return nil
	}
	*m = message{}
	err := jsonx.Unmarshal(data, new(jsonx.Raw))
	if err == nil {
		m.outline(data)
		return nil
	}
	var loose struct{ ID json.RawMessage }
	if json.Unmarshal(data, &loose) == nil && jsonx.Valid(loose.ID) {
		m.ID = jsonx.Raw(loose.ID)
	}
	if jsonx.IsDuplicateName(err) {
		return catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "a name appears twice in one JSON object")
	}
	return catalog.Refusal(http.StatusBadRequest, catalog.CodeParse, "the message is not valid JSON: %.200s", err)
}

// outline reads the members that the gate needs one by one, so that a bad one hides no other.
func (m *message) outline(data []byte) {
	top := orZero[members](data)
	params := orZero[members](top["params"])
	m.ID, m.Method, m.Error = top["id"], orZero[string](top["method"]), top["error"]
	m.Params.Name, m.Params.URI = orZero[string](params["name"]), orZero[string](params["uri"])
	m.Params.Arguments, m.Params.RequestID = params["arguments"], params["requestId"]
	m.Params.Ref = orZero[*reference](params["ref"])
	m.Params.Meta.Version = orZero[string](orZero[members](params["_meta"])[sdk.MetaKeyProtocolVersion])
}

type members = map[string]jsonx.Raw

// orZero returns data as a T, or the zero T if it is absent or something else.
func orZero[T any](data []byte) T {
	var value, zero T
	if jsonx.Unmarshal(data, &value) != nil {
		return zero
	}
	return value
}

// id returns the message's id if it is one that can be sent back as it came, or nil.
func (m *message) id() []byte {
	if isID(m.ID) {
		return m.ID
	}
	return nil
}

// requestID is id for a request. It is empty for an answer, whose id the server chose.
func (m *message) requestID() string {
	if m.Method == "" {
		return ""
	}
	return string(m.id())
}

// isID reports whether raw is a string, or an integer that go-sdk writes back as it read it.
func isID(raw []byte) bool {
	if len(raw) == 0 || raw[0] == '"' {
		return len(raw) > 0
	}
	_, err := strconv.ParseInt(string(raw), 10, 64)
	return err == nil && string(raw) != "-0"
}

// isToken is [isID] for a progress token, which go-sdk reads into a float64 if it is a number.
func isToken(raw []byte) bool {
	const exactDigits = 15
	return isID(raw) && (raw[0] == '"' || len(raw) <= exactDigits)
}

// decodeID reads an id as go-sdk does, with every digit. Anything else gives one that is not valid.
func decodeID(raw []byte) jsonrpc.ID {
	var value any = json.Number(raw)
	if jsonx.KindOf(raw) == jsonx.String {
		value = orZero[string](raw)
	}
	id, _ := jsonrpc.MakeID(value)
	return id
}
