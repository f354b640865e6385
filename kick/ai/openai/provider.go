// Package openai is an [ai.Provider] for OpenAI's chat completions, and for the servers that
// speak the same format, which include most that run a model locally.
package openai

import (
	"context"
	"net/http"
	"time"

	sdk "github.com/openai/openai-go/v4"
	"github.com/openai/openai-go/v4/option"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

const name = "openai"

// Options configure a [Provider].
type Options struct {
	// Model names the model. It is required.
	Model string
	// BaseURL is what comes before /chat/completions, such as http://localhost:11434/v1.
	// Default: OPENAI_BASE_URL if the key is the environment's, else OpenAI's own.
	BaseURL string
	// APIKey is sent as a bearer token. Default: OPENAI_API_KEY if BaseURL is empty, else none.
	// It needs https, unless the host is localhost or a loopback address.
	APIKey string

	// MaxTokens bounds a reply whose request sets no bound. Default: the server's choice.
	MaxTokens int
	// LegacyMaxTokens sends the bound as max_tokens, for a server that does not know
	// max_completion_tokens.
	LegacyMaxTokens bool
	// SchemaInPrompt asks for a typed answer in the instructions and not as response_format,
	// for a server that lacks it, or that calls no tools while it is set.
	SchemaInPrompt bool
	// Extra sets members of each request's body, such as "temperature". A dot leads into an
	// object, and nil removes a member.
	Extra map[string]any
	// Header is added to each request.
	Header http.Header

	// MaxRetries is how often a request is repeated after a failure that may pass.
	// Default: 2. Negative means never.
	MaxRetries int
	// Timeout bounds one request, to the end of its stream. Default: 10 minutes.
	Timeout time.Duration
	// Client sends the requests, but follows no redirect. Default: a zero http.Client.
	// With a key, a Transport needs https.
	Client *http.Client
}

// A Provider speaks to one model. It is safe for concurrent use.
type Provider struct {
	model           string
	maxTokens       int
	legacyMaxTokens bool
	schemaInPrompt  bool
	service         *service.Service
	completions     sdk.ChatCompletionService
}

// New checks the options and returns a provider. It sends nothing.
func New(o Options) (*Provider, error) {
	s, err := service.New(
		service.Maker{Name: name, URL: "https://api.openai.com/v1", KeyVariable: "OPENAI_API_KEY", URLVariable: "OPENAI_BASE_URL"},
		service.Settings{
			Model: o.Model, BaseURL: o.BaseURL, APIKey: o.APIKey, MaxTokens: o.MaxTokens,
			MaxRetries: o.MaxRetries, Timeout: o.Timeout, Extra: o.Extra, Header: o.Header, Client: o.Client,
		})
	if err != nil {
		return nil, boot.Caller().Within("openai.Options", err)
	}
	options := service.SDK[option.RequestOption]{
		BaseURL: option.WithBaseURL, APIKey: option.WithAPIKey, MaxRetries: option.WithMaxRetries,
		HeaderAdd: option.WithHeaderAdd, HeaderDel: option.WithHeaderDel, JSONSet: option.WithJSONSet, JSONDel: option.WithJSONDel,
	}.Options(s)
	options = append(options,
		option.WithHTTPClient(&s.Client),
		option.WithUnsafeAllowHTTP(), // lets a key go to loopback, and nowhere else, over plain HTTP
	)
	return &Provider{
		model: o.Model, maxTokens: o.MaxTokens, legacyMaxTokens: o.LegacyMaxTokens, schemaInPrompt: o.SchemaInPrompt,
		service: s,
		// Not the SDK's whole client, which sends the environment's credentials to any URL.
		completions: sdk.NewChatCompletionService(options...),
	}, nil
}

// Generate implements [ai.Provider].
func (p *Provider) Generate(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
	params := p.params(req)
	return p.service.Generate(ctx, req, func(ctx context.Context, attempt *service.Attempt) (*ai.Reply, error) {
		stream := p.completions.NewStreaming(ctx, params, option.WithMiddleware(attempt.Watch))
		defer stream.Close()
		return read(stream, attempt)
	})
}
