package ai

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/toolmap"
	"github.com/kickgo/kickgo/kick/problem"
)

// Ask is like [Agent.Run], for an answer that is a T: a struct with json tags and rules, like a
// route's input. The model is given its schema. An answer that breaks a rule goes back to the
// model with what is wrong, which takes a step.
func (a *Agent) Ask[T any](ctx context.Context, run Run) (T, *Result, error) {
	var answer T
	plan, err := a.planOf(reflect.TypeFor[T]())
	if err != nil {
		return answer, &Result{}, err
	}
	r := &runner{agent: a, Run: run, request: Request{AnswerSchema: plan.Schema}, accept: func(text string) error {
		var attempt T
		err := plan.Decode([]byte(unfenced(text)), reflect.ValueOf(&attempt).Elem())
		if err == nil {
			answer = attempt
		}
		return err
	}}
	result, err := r.run(ctx)
	return answer, result, err
}

// planOf plans the type of an answer the first time that it is asked for.
func (a *Agent) planOf(t reflect.Type) (*toolmap.Answer, error) {
	if !a.started {
		return nil, errNotBooted
	}
	if known, ok := a.answers.Load(t); ok {
		return known.(*toolmap.Answer), nil
	}
	plan, err := toolmap.NewAnswer(t, a.engine.Rules)
	if err != nil {
		return nil, fmt.Errorf("ai: the answer %s: %w", t, err)
	}
	a.answers.Store(t, plan)
	return plan, nil
}

// unfenced takes JSON out of the Markdown block that models without a JSON mode put it in.
func unfenced(text string) string {
	text = strings.TrimSpace(text)
	if code, ok := strings.CutPrefix(text, "```"); ok {
		return strings.TrimSuffix(strings.TrimPrefix(code, "json"), "```")
	}
	return text
}

// correction tells the model why its answer was refused.
func correction(refusal error) Message {
	p, _ := problem.From(refusal)
	faults, _ := jsonx.Marshal(p) // it has no extensions
	return Message{Role: RoleUser, Text: fmt.Sprintf("That answer was not accepted: %s\nSend the whole answer again, as JSON that fits the schema, and nothing else.", faults)}
}
