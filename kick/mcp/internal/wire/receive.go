package wire

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// receive is the middleware by which go-sdk's requests reach the catalog.
func (s *Server) receive(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (result sdk.Result, err error) {
		defer func() { // go-sdk has no recovery of its own
			if cause := recover(); cause != nil {
				err = s.panicked(method, cause)
			}
			if ours, ok := errors.AsType[*catalog.Error](err); ok {
				err = &jsonrpc.Error{Code: int64(ours.Code), Message: ours.Message, Data: ours.Data}
			}
		}()
		if result, err = s.handle(ctx, next, method, req); err != nil {
			return nil, err
		}
		return result, nil
	}
}

// panicked logs a panic that arose outside a route's chain, and returns what the client is told.
func (s *Server) panicked(method string, cause any) *catalog.Error {
	s.Catalog.Logger.Error("an MCP request failed", "method", method, "error", boot.Panic(cause).Error())
	return &catalog.Error{Code: catalog.CodeInternal, Message: "internal error"}
}

var errGone = &catalog.Error{Code: catalog.CodeRefused, Message: "the request is over"}

func (s *Server) handle(ctx context.Context, next sdk.MethodHandler, method string, req sdk.Request) (sdk.Result, error) {
	slim(req.GetParams())
	t := ticketOf(req)
	if t == nil {
		if strings.HasPrefix(method, "notifications/") { // go-sdk gets to these after their POST has ended
			return next(ctx, method, req)
		}
		return nil, errGone
	}
	defer t.use.Answered()
	// go-sdk ties a request to its sender only on 2026-07-28.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()

	session := req.GetSession().(*sdk.ServerSession)
	switch params := req.GetParams().(type) {
	case *sdk.InitializeParams:
		result, err := next(ctx, method, req)
		if err == nil && t.session != nil {
			err = s.open(t.session, session, params, next)
		}
		return result, err
	case *sdk.SetLoggingLevelParams: //nolint:staticcheck // deprecated, and still in use
		if t.session != nil {
			t.session.SetLogLevel(string(params.Level))
		}
	case *sdk.SubscribeParams:
		if err := s.subscribe(t, session, params.URI); err != nil {
			return nil, err
		}
		defer func() {
			if !s.updates.watches(session, params.URI) { // an unsubscribe has overtaken it
				unsubscribe(next, session, params.URI)
			}
		}()
	case *sdk.UnsubscribeParams:
		s.updates.remove(session, func(jsonrpc.ID) bool { return true }, params.URI)
	case *sdk.SubscriptionsListenParams:
		defer s.subscribeAll(t, session, req.GetID(), params)()
	}

	r := t.begun
	if r == nil {
		var known bool
		var err error
		if r, known, err = translate(t, method, req); err != nil {
			return nil, err
		} else if !known {
			return next(ctx, method, req)
		}
	} else if !errors.Is(t.outcome, catalog.ErrNeedsSession) {
		return nil, t.outcome
	}

	r.Ask = asker(t, session)
	data, err := s.Catalog.Serve(ctx, r, nil)
	return &encoded{data: data}, err
}

// translate turns go-sdk's reading of a request into the catalog's, if it is for the catalog.
func translate(t *ticket, method string, req sdk.Request) (r *catalog.Request, known bool, err error) {
	// Every method's params are read through one struct, as on the direct path. Only a
	// tool's arguments must not be: they keep their bytes.
	var p struct {
		Name, URI, Cursor, RequestState string
		Arguments                       json.RawMessage
		Ref                             *reference
		Meta                            map[string]json.RawMessage `json:"_meta"` // a map, so that names match by exact case
	}
	var responses sdk.InputResponseMap
	params := req.GetParams()
	switch typed := params.(type) {
	case *sdk.CallToolParamsRaw:
		rest := *typed
		rest.Arguments, p.Arguments, params, responses = nil, typed.Arguments, &rest, typed.InputResponses
	case *sdk.GetPromptParams:
		responses = typed.InputResponses
	case *sdk.ReadResourceParams:
		responses = typed.InputResponses
	case *sdk.CompleteParams:
		p.Arguments = completionArguments(typed.Argument, typed.Context)
	}
	data, _ := json.Marshal(params) // it was JSON a moment ago
	_ = json.Unmarshal(data, &p)    // a member of another type than here is one that the method ignores

	r = &catalog.Request{Caller: t.caller, Peer: t.peer, Arguments: p.Arguments, Cursor: p.Cursor}
	if !subject(r, method, p.Name, p.URI, p.Ref) {
		return nil, false, nil
	}
	r.Meta = &catalog.TraceContext{Parent: p.Meta["traceparent"], State: p.Meta["tracestate"], Baggage: p.Meta["baggage"]}
	if token := p.Meta["progressToken"]; isToken(token) {
		r.ProgressToken = token
	}
	if r.Modern = orZero[string](p.Meta[sdk.MetaKeyProtocolVersion]) >= modern; r.Modern {
		r.Can = orZero[*capabilities](p.Meta[sdk.MetaKeyClientCapabilities]).abilities()
		r.LogLevel = orZero[string](p.Meta["io.modelcontextprotocol/logLevel"])
	} else if t.session != nil {
		t.session.Describe(r)
	}
	return r, true, resume(r, p.RequestState, responses)
}

// encoded is a result that the catalog has already written, with all that its era needs.
type encoded struct {
	sdk.ResultBase
	data []byte
}

func (e *encoded) MarshalJSON() ([]byte, error) { return e.data, nil }
