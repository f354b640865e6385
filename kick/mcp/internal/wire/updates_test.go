package wire_test

import (
	"context"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
	"github.com/kickgo/kickgo/kick/mcp/internal/wire"
	"github.com/kickgo/kickgo/kick/routing"
)

// No client can hold a subscribe between Kick's table and go-sdk's, so this test takes go-sdk's place.
func TestAnUnsubscribeThatOvertakesItsSubscribeLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	const uri = "page://a"
	reads := make(chan *catalog.Request, 3)
	page := routing.Get("/page", func(ctx context.Context, _ routing.None) (string, error) {
		reads <- pipeline.From(ctx).Call.(*catalog.Request)
		return "text", nil
	}, mcp.Resource{URI: uri})
	client := kicktest.New(t, testapp.Modules(page), mcp.Adapter(mcp.Options{Name: "test"})).MCP(kicktest.Legacy)
	expect.Must(client.SDK.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: uri}))
	read, session := <-reads, new(sdk.ServerSession)

	var overtake func()
	var subscribed bool // in go-sdk's table
	receive, extra := wire.Receiving(t.Context(), read.Catalog(), read.Caller, func(_ context.Context, method string, _ sdk.Request) (sdk.Result, error) {
		subscribes := method == "resources/subscribe"
		if subscribes && overtake != nil {
			overtake()
		}
		subscribed = subscribes
		return nil, nil
	})
	subscribe := &sdk.SubscribeRequest{Session: session, Extra: extra, Params: &sdk.SubscribeParams{URI: uri}}
	expect.Must(receive(t.Context(), "resources/subscribe", subscribe))
	expect.Equal(t, subscribed, true)

	overtake = func() {
		expect.Must(receive(t.Context(), "resources/unsubscribe", &sdk.UnsubscribeRequest{Session: session, Extra: extra, Params: &sdk.UnsubscribeParams{URI: uri}}))
	}
	expect.Must(receive(t.Context(), "resources/subscribe", subscribe))
	expect.Equal(t, subscribed, false)
}
