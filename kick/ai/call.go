package ai

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/internal/toolmap"
)

// callAll runs the calls of one step, and returns a result for each even with an error.
func (r *runner) callAll(ctx context.Context, calls []ToolCall) ([]ToolResult, error) {
	results := make([]ToolResult, len(calls))
	finish := func(i int, result ToolResult) {
		result.CallID, result.Name = calls[i].ID, calls[i].Name
		results[i] = result
		r.emit(Event{Result: &result})
	}
	var admitted []int
	var err error
	for i, call := range calls {
		r.emit(Event{Call: &call})
		var refusal *ToolResult
		if err == nil {
			refusal, err = r.admit(ctx, call)
		}
		if refusal != nil {
			finish(i, *refusal)
		} else {
			admitted = append(admitted, i)
		}
	}

	type outcome struct {
		index  int
		result ToolResult
	}
	done, running := make(chan outcome, len(admitted)), 0
	await := func() {
		ended := <-done
		running--
		finish(ended.index, ended.result)
	}
	for _, i := range admitted {
		if running == r.agent.options.MaxParallel {
			await()
		}
		if err != nil || ctx.Err() != nil {
			finish(i, failure("not_run", "the run ended before this call began"))
			continue
		}
		running++
		go func() {
			result := outcome{i, failure("incomplete", "the call ended without an answer")}
			defer func() { done <- result }() // also on runtime.Goexit, which t.Fatal in a handler causes
			result.result = r.call(ctx, calls[i])
		}()
	}
	for running > 0 {
		await()
	}
	return results, err
}

// admit returns what the model is told instead, if a call is not to run.
func (r *runner) admit(ctx context.Context, call ToolCall) (*ToolResult, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t := r.tools.byName[call.Name]
	switch p := r.user.principal; {
	case t == nil:
		name := shape.Clip(call.Name)
		return new(failure("unknown_tool", fmt.Sprintf("there is no tool named %q%s", name, r.tools.hint(name)))), nil
	case len(t.scopes) > 0 && (!p.Valid() || !p.HasScopes(t.scopes...)):
		return new(failure("insufficient_scope", "this tool needs the scopes: "+strings.Join(t.scopes, " "))), nil
	case t.ReadOnly:
		return nil, nil
	}
	for _, approve := range []Approver{r.agent.options.Approve, r.Approve} {
		if approve == nil {
			continue
		}
		if approved, err := approve(ctx, t.ToolDefinition, call); err != nil {
			return nil, err
		} else if !approved {
			return new(failure("not_approved", "this call was not approved, so nothing was done; do not try it again unless the user asks")), nil
		}
	}
	return nil, nil
}

// call sends a call through its route's whole chain, and words the response.
func (r *runner) call(ctx context.Context, call ToolCall) ToolResult {
	t, limits := r.tools.byName[call.Name], toolmap.Limits{Timeout: r.agent.options.ToolTimeout, Result: r.agent.options.MaxResultBytes}
	res := t.action.Call(ctx, []byte(strings.TrimSpace(call.Arguments)), r.requestFor(t), limits)
	defer res.Release()
	if code, message := res.Incomplete(limits, !t.ReadOnly); code != "" {
		return failure(code, message)
	}
	if res.Status >= http.StatusMultipleChoices {
		if ctx.Err() != nil && !t.ReadOnly {
			return failure("incomplete", "the run ended during this call; it may have completed, so check before you repeat it")
		}
		return ToolResult{Text: string(res.FailureText()), IsError: true}
	}
	body := res.Body()
	if len(body) == 0 {
		return ToolResult{Text: res.DoneText()}
	}
	if compact, ok := res.JSON(); ok {
		return ToolResult{Text: string(compact)}
	}
	if media := res.MediaType(); !toolmap.IsText(media, body) {
		return ToolResult{Text: fmt.Sprintf("%s The result is %d bytes of %s, which cannot be shown.", res.DoneText(), len(body), media)}
	}
	return ToolResult{Text: string(body)}
}

func failure(code, message string) ToolResult {
	return ToolResult{Text: string(toolmap.ErrorText(code, message, nil)), IsError: true}
}
