// Package anthropic is an [ai.Provider] for Anthropic's Messages API.
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/internal/service"
)

const name = "anthropic"

// Options configure a [Provider].
type Options struct {
	// Model names the model. It is required.
	Model string
	// BaseURL is what comes before /v1/messages.
	// Default: ANTHROPIC_BASE_URL if the key is the environment's, else Anthropic's own.
	BaseURL string
	// APIKey is sent as a bearer token. Default: ANTHROPIC_API_KEY if BaseURL is empty, else none.
	// It needs https, unless the host is localhost or a loopback address.
	APIKey string

	// MaxTokens bounds a reply whose request sets no bound. Thinking counts. Default: 8192.
	MaxTokens int
	// SchemaInPrompt asks for a typed answer in the instructions and not as output_config,
	// for a model that lacks structured output, or a schema that is too large for it.
	SchemaInPrompt bool
	// Extra sets members of each request's body, such as "thinking". A dot leads into an
	// object, as in "output_config.effort", and nil removes a member.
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
	model          string
	maxTokens      int
	schemaInPrompt bool
	service        *service.Service
	messages       sdk.MessageService
}

// New checks the options and returns a provider. It sends nothing.
func New(o Options) (*Provider, error) {
	s, err := service.New(
		service.Maker{Name: name, URL: "https://api.anthropic.com", KeyVariable: "ANTHROPIC_API_KEY", URLVariable: "ANTHROPIC_BASE_URL"},
		service.Settings{
			Model: o.Model, BaseURL: o.BaseURL, APIKey: o.APIKey, MaxTokens: o.MaxTokens,
			MaxRetries: o.MaxRetries, Timeout: o.Timeout, Extra: o.Extra, Header: o.Header, Client: o.Client,
		})
	if err != nil {
		return nil, boot.Caller().Within("anthropic.Options", err)
	}
	options := service.SDK[option.RequestOption]{
		BaseURL: option.WithBaseURL, APIKey: option.WithAPIKey, MaxRetries: option.WithMaxRetries,
		HeaderAdd: option.WithHeaderAdd, HeaderDel: option.WithHeaderDel, JSONSet: option.WithJSONSet, JSONDel: option.WithJSONDel,
	}.Options(s)
	options = append(options,
		option.WithHTTPClient(&s.Client),
		option.WithStreamIdleTimeout(0), // or five silent minutes would end a reply, whatever Timeout says
		option.WithoutOpenTelemetry(),   // its spans would see errors before the key is taken out
	)
	return &Provider{
		model: o.Model, maxTokens: cmp.Or(o.MaxTokens, 8192), schemaInPrompt: o.SchemaInPrompt,
		service: s,
		// Not the SDK's whole client, which sends the environment's credentials to any URL.
		messages: sdk.NewMessageService(options...),
	}, nil
}

// Generate implements [ai.Provider].
func (p *Provider) Generate(ctx context.Context, req *ai.Request) (*ai.Reply, error) {
	params := p.params(req)
	return p.service.Generate(ctx, req, func(ctx context.Context, attempt *service.Attempt) (*ai.Reply, error) {
		stream := p.messages.NewStreaming(ctx, params, option.WithMiddleware(attempt.Watch))
		defer stream.Close()
		return read(stream, attempt)
	})
}
