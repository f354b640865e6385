package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"reflect"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
	"github.com/kickgo/kickgo/kick/problem"
)

// The errors of a question that got no answer. A handler can return them as they are.
var (
	// ErrDeclined says that the user said no.
	ErrDeclined error = &ToolError{Code: "declined", Message: "the user declined", Status: http.StatusConflict}
	// ErrCancelled says that the user dismissed the question.
	ErrCancelled error = &ToolError{Code: "cancelled", Message: "the user dismissed the question", Status: http.StatusConflict}
)

// Elicit asks the user a question, whose answer is the struct T. Its fields are strings,
// numbers, booleans or lists of choices, with the usual json, doc, default and validate tags.
// Key tells the question from the handler's others.
//
// The first time, Elicit returns an error, which the handler must return. When the answer
// comes the handler runs again from the top, and this time Elicit returns it; so ask before
// you change anything. If message is not the same as before, the question is put again.
// To ask several in one round, call Elicit for each before returning an error.
// Call it from one goroutine at a time.
//
// A plain HTTP caller gets 428 with the question, and repeats its request with the answer.
func Elicit[T any](ctx context.Context, key, message string) (T, error) {
	var answer, none T
	c, err := conversationOf(ctx)
	if err != nil {
		return none, err
	}
	form, err := formOf(c.x, reflect.TypeFor[T]())
	if err != nil {
		return none, err
	}
	err = c.elicit(key, message, form.schema, func(content []byte) error {
		tree, err := jsonx.Parse(content, math.MaxInt)
		if err != nil {
			return problem.New(http.StatusBadRequest, "%v", err)
		}
		defer tree.Release()
		d := shape.Decoder{IgnoreUnknown: true}
		d.Decode(form.shape, reflect.ValueOf(&answer).Elem(), tree.Root())
		return d.Err()
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

// ElicitSchema is like [Elicit], for a form that is given as a JSON Schema.
func ElicitSchema(ctx context.Context, key, message string, schema json.RawMessage) (json.RawMessage, error) {
	c, err := conversationOf(ctx)
	if err != nil {
		return nil, err
	}
	parsed, err := toolmap.ParseObjectSchema("the schema of question "+key, schema)
	if err != nil {
		return nil, err
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		return nil, fmt.Errorf("mcp: the schema of question %s: %w", key, err)
	}
	var answer json.RawMessage
	err = c.elicit(key, message, schema, func(content []byte) error {
		answer = content
		return toolmap.Conforms(resolved.Validate, content)
	})
	if err != nil {
		return nil, err
	}
	return answer, nil
}

// elicit gives the content of an accepted answer to take, or opens the question.
func (c *conversation) elicit(key, message string, schema json.RawMessage, take func([]byte) error) error {
	request := question(message, schema)
	sent, err := c.round.Response(key, request)
	if err != nil {
		return err
	}
	var response struct {
		Action  string    `json:"action"`
		Content jsonx.Raw `json:"content"`
	}
	if jsonx.Unmarshal(sent, &response) != nil {
		return c.put(key, request, request)
	}
	switch response.Action {
	case "decline":
		return ErrDeclined
	case "cancel":
		return ErrCancelled
	case "accept":
		if response.Content == nil || jsonx.KindOf(response.Content) == jsonx.Null {
			response.Content = jsonx.Raw("{}")
		}
		err := take(response.Content)
		refused, ok := errors.AsType[*problem.Problem](err)
		if !ok {
			return err
		}
		message += "\n\nThe last answer was not accepted: " + refused.Detail
	}
	return c.put(key, request, question(message, schema))
}

func question(message string, schema json.RawMessage) ask.Request {
	params := jsonx.AppendQuote([]byte(`{"mode":"form","message":`), message)
	return ask.Request{Method: ask.Elicit, Params: append(append(append(params, `,"requestedSchema":`...), schema...), '}')}
}
