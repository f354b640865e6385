package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// callAnswering calls a handler as a tool, for a user who gives every question the same answer.
func callAnswering(handler func(context.Context, routing.None) (string, error), answer map[string]any) {
	user := &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		fmt.Println(r.Params.Message)
		return &sdk.ElicitResult{Action: "accept", Content: answer}, nil
	}}
	client, stop := connectInMemory(mcp.Adapter(mcp.Options{Name: "example"}), user, routing.Post("/tool", handler, toolNamed("tool")))
	defer stop()
	fmt.Println(must(client.CallTool(context.Background(), &sdk.CallToolParams{Name: "tool"})).Content[0].(*sdk.TextContent).Text)
}

func ExampleElicit() {
	type Confirmation struct {
		Sure bool `json:"sure" validate:"required" doc:"This cannot be undone"`
	}
	drafts := []string{"a", "b", "c"}
	purge := func(ctx context.Context, _ routing.None) (string, error) {
		answer, err := mcp.Elicit[Confirmation](ctx, "confirm", fmt.Sprintf("Delete %d drafts?", len(drafts)))
		if err != nil {
			return "", err // the question is open, or the user declined or dismissed it
		}
		if !answer.Sure {
			return "Kept them.", nil
		}
		drafts = nil
		return "Deleted them.", nil
	}

	callAnswering(purge, map[string]any{"sure": true})
	// Output:
	// Delete 3 drafts?
	// Deleted them.
}

func ExampleElicitSchema() {
	callAnswering(func(ctx context.Context, _ routing.None) (string, error) {
		answer, err := mcp.ElicitSchema(ctx, "plan", "Which plan?", json.RawMessage(`{"type": "object", "required": ["plan"], "properties": {
			"plan": {"type": "string", "oneOf": [{"const": "s", "title": "Small"}, {"const": "l", "title": "Large"}]}
		}}`))
		return string(answer), err
	}, map[string]any{"plan": "l"})
	// Output:
	// Which plan?
	// {"plan":"l"}
}

func ExampleRequestInput() {
	callAnswering(func(ctx context.Context, _ routing.None) (string, error) {
		if !mcp.CapabilitiesOf(ctx).Roots {
			return "This client has no roots.", nil
		}
		roots, err := mcp.RequestInput(ctx, "roots", mcp.MethodRoots, nil)
		return string(roots), err
	}, nil)
	// Output: {"roots":[]}
}

// A replay of the answer runs the handler again, with the same operation id.
func ExampleElicit_plainHTTP() {
	refunded := map[string]bool{} // stands for a unique index
	refund := func(ctx context.Context, _ routing.None) (string, error) {
		if _, err := mcp.Elicit[struct{}](ctx, "confirm", "Refund 120 euros?"); err != nil {
			return "", err
		}
		id, err := mcp.OperationID(ctx)
		if err != nil || refunded[id] {
			return "Already refunded.", err
		}
		refunded[id] = true
		return "Refunded.", nil
	}
	app := must(kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap(plainModules(routing.Post("/refund", refund)), mcp.Adapter(mcp.Options{Name: "billing"})))
	post := func(header http.Header) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/api/v1/refund", nil)
		r.Header = header
		app.ServeHTTP(w, r)
		return w
	}

	var asked struct {
		Status    int
		State     string
		Questions json.RawMessage
	}
	_ = json.Unmarshal(post(http.Header{}).Body.Bytes(), &asked)
	fmt.Println(asked.Status, string(asked.Questions))
	for range 2 {
		fmt.Println(post(http.Header{mcp.StateHeader: {asked.State}, mcp.AnswersHeader: {`{"confirm":{"action":"accept"}}`}}).Body)
	}
	// Output:
	// 428 {"confirm":{"mode":"form","message":"Refund 120 euros?","requestedSchema":{"type":"object","properties":{}}}}
	// Refunded.
	// Already refunded.
}
