package assistant

import (
	"context"
	"net/http"
	"time"

	"github.com/kickgo/kickgo/examples/taskapi/internal/access"
	"github.com/kickgo/kickgo/examples/taskapi/internal/config"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/middleware"
	"github.com/kickgo/kickgo/kick/openapi"
	"github.com/kickgo/kickgo/kick/problem"
	"github.com/kickgo/kickgo/kick/routing"
)

// Path is where the assistant answers.
const Path = "/api/v1/assistant"

// A Controller passes requests to the agent.
type Controller struct {
	agent     *ai.Agent
	stateless bool
}

// NewController returns the assistant's controller.
func NewController(agent *ai.Agent, settings config.Settings) *Controller {
	return &Controller{agent, settings.Stateless()}
}

// Routes asks only for the scope to read. Each call that the model makes meets its own route's.
func (c *Controller) Routes() []routing.Route {
	return []routing.Route{
		routing.Post("/", c.Ask, auth.Scopes(access.Read), middleware.Timeout.Set(5*time.Minute), routing.Summary("Ask the assistant"),
			openapi.Problem(http.StatusBadGateway, "the model failed, or did not finish; calls that it made are not undone"),
			openapi.Problem(http.StatusServiceUnavailable, "the model is not available")),
	}
}

// A Question is what the user wants.
type Question struct {
	Message      string `json:"message" validate:"required,max=4000"`
	Conversation string `json:"conversation" validate:"max=32" doc:"Any name; requests that share it are remembered together"`
	AllowDelete  bool   `json:"allow_delete" doc:"Let the assistant delete tasks and attachments"`
}

// An Answer is what the assistant said and did.
type Answer struct {
	Text  string `json:"text"`
	Calls []Call `json:"calls"`
}

// A Call is one use of a tool.
type Call struct {
	Tool string `json:"tool"`
	OK   bool   `json:"ok"`
}

// Ask has the model act on a message, as the user who sent it.
func (c *Controller) Ask(ctx context.Context, in Question) (Answer, error) {
	if c.stateless && in.Conversation != "" { // each replica would remember only its share
		return Answer{}, problem.Invalid(problem.FieldError{Field: "conversation", Message: "cannot be used, since this server is stateless"})
	}
	result, err := c.agent.Run(ctx, ai.Run{
		Prompt:       in.Message,
		Conversation: in.Conversation,
		Instructions: "Today is " + time.Now().UTC().Format("Monday, 2006-01-02") + " in UTC.",
		Approve: func(_ context.Context, tool ai.ToolDefinition, _ ai.ToolCall) (bool, error) {
			return in.AllowDelete || tool.Route.Method() != http.MethodDelete, nil
		},
	})
	answer := Answer{Text: result.Text}
	for _, message := range result.Messages {
		for _, outcome := range message.Results {
			answer.Calls = append(answer.Calls, Call{Tool: outcome.Name, OK: !outcome.IsError})
		}
	}
	return answer, err
}
