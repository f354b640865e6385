package anthropic_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/anthropic"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
)

// In an app, the provider goes in ai.Options.
func Example() {
	server := httptest.NewServer(wire.Stream(answer("Hello, ", "Ada.")...)) // stands in for the model
	defer server.Close()
	model, baseURL := "my-model", server.URL

	provider, err := anthropic.New(anthropic.Options{
		Model:   model,
		BaseURL: baseURL, // leave it out to use ANTHROPIC_API_KEY with Anthropic's own service
		Extra:   map[string]any{"thinking.type": "adaptive", "cache_control.type": "ephemeral"},
	})
	if err != nil {
		log.Panic(err)
	}
	reply, err := provider.Generate(context.Background(), &ai.Request{Messages: []ai.Message{{Role: ai.RoleUser, Text: "Greet Ada."}}})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(reply.Message.Text)
	// Output: Hello, Ada.
}
