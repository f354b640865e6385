package wire

import (
	"context"
	"encoding/json"
	"errors"
	"math"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
)

// asker returns the function that puts a question to the client of a 2025 session.
//
//nolint:staticcheck // sampling and roots are deprecated, and still in use
func asker(t *ticket, session *sdk.ServerSession) func(context.Context, ask.Request) ([]byte, error) {
	return func(ctx context.Context, request ask.Request) (response []byte, err error) {
		defer func() { // a cancel reaches ctx only a moment later, and an answer can overtake it
			if gone := t.ctx.Err(); gone != nil {
				response, err = nil, gone
			}
		}()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(t.asking, cancel)()
		ctx = detach(ctx, t)
		switch request.Method {
		case ask.Elicit:
			return send(ctx, request.Params, func(ctx context.Context, params *sdk.ElicitParams) (*sdk.ElicitResult, error) {
				params.RequestedSchema = nil
				return session.Elicit(context.WithValue(ctx, formKey{}, orZero[members](request.Params)["requestedSchema"]), params)
			})
		case ask.Sample:
			return send(ctx, request.Params, session.CreateMessageWithTools)
		default:
			return send(ctx, request.Params, session.ListRoots)
		}
	}
}

type formKey struct{}

// addForm puts a question's form in on its way out. Given the form, go-sdk would fail the call
// on an answer that breaks it, where the handler asks again.
func addForm(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		form, _ := ctx.Value(formKey{}).(jsonx.Raw)
		if params, ok := req.GetParams().(*sdk.ElicitParams); ok && form != nil {
			shown := *params
			shown.RequestedSchema = json.RawMessage(form) // a map would lose the order of its fields
			req = &sdk.ServerRequest[*sdk.ElicitParams]{Session: req.GetSession().(*sdk.ServerSession), Params: &shown}
		}
		return next(ctx, method, req)
	}
}

func send[P, R any](ctx context.Context, raw []byte, call func(context.Context, *P) (R, error)) ([]byte, error) {
	var params P
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, err
	}
	result, err := call(ctx, &params)
	if err != nil {
		return nil, err
	}
	response, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	return response, checkDigits(response)
}

// checkDigits refuses an answer with a number that go-sdk, which reads each as a float64,
// may have rounded.
func checkDigits(response []byte) error {
	var answer struct{ Content map[string]any }
	_ = json.Unmarshal(response, &answer) // other responses have no such content
	for _, value := range answer.Content {
		if n, ok := value.(float64); ok && math.Abs(n) >= 1<<53 {
			return errors.New("the answer has a number too large to be carried exactly; such a field must be a string")
		}
	}
	return nil
}
