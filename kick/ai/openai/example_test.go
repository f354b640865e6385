package openai_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/kickgo/kickgo/kick/ai"
	wire "github.com/kickgo/kickgo/kick/ai/internal/wiretest"
	"github.com/kickgo/kickgo/kick/ai/openai"
)

// A local model needs a base URL and no key. In an app, the provider goes in ai.Options.
func Example() {
	server := httptest.NewServer(wire.Stream(answer("Hello, ", "Ada.")...)) // stands in for the model
	defer server.Close()
	model, baseURL := "my-model", server.URL+"/v1"

	provider, err := openai.New(openai.Options{
		Model:   model,
		BaseURL: baseURL, // such as http://localhost:11434/v1
		Extra:   map[string]any{"temperature": 0.2},
	})
	if err != nil {
		log.Panic(err)
	}
	reply, err := provider.Generate(context.Background(), &ai.Request{
		Messages: []ai.Message{{Role: ai.RoleUser, Text: "Greet Ada."}},
		OnText:   func(piece string) { fmt.Printf("%q\n", piece) },
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s %+v\n", reply.Stop, reply.Usage)
	// Output:
	// "Hello, "
	// "Ada."
	// done {InputTokens:30 CachedTokens:20 OutputTokens:7}
}
