package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/ask"
)

// converse runs an item until it has a result, or a question that its client must take away.
func (c *Catalog) converse(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	if r.State != "" && r.round == nil {
		round, err := c.Signer.Open(r.State, r.binding(), r.Responses)
		if err != nil {
			return dst, &Error{Code: CodeInvalidParams, Message: err.Error()}
		}
		r.round = round
	}
	var asked map[string]int
	for {
		if r.round != nil {
			if asked == nil {
				asked = map[string]int{}
			}
			if err := c.askSession(ctx, r, asked); err != nil {
				return c.unanswered(dst, r, err)
			}
			r.round.Rerun()
		}
		res := c.call(ctx, r, r.item.Action, r.Arguments)
		if res.TimedOut || !errors.Is(res.Failure, ask.ErrPending) {
			return c.result(dst, r, res)
		}
		res.Release()

		pending := r.Round().Pending()
		if len(pending) == 0 {
			return dst, &Error{Code: CodeInternal, Message: "the handler waits for a question that it has not asked"}
		}
		if lacking := r.Can.Lacks(pending); lacking != nil {
			return c.cannotAsk(dst, r, lacking)
		}
		if r.Modern {
			requests, _ := jsonx.Marshal(pending) // their params were checked when they were put
			dst = append(append(dst, `{"inputRequests":`...), requests...)
			dst = jsonx.AppendQuote(append(dst, `,"requestState":`...), c.Signer.Seal(r.round, r.binding()))
			return c.finish(dst, r, "input_required", nil), nil
		}
		if r.Ask == nil {
			return dst, ErrNeedsSession
		}
	}
}

func (r *Request) binding() ask.Binding {
	arguments := "{}"
	if jsonx.KindOf(r.Arguments) == jsonx.Object {
		arguments = string(jsonx.Canonical(r.Arguments))
	}
	return ask.Binding{r.Identity().String(), r.Client.Hostname(), r.Method + " " + r.Name, arguments}
}

// mostRepeats ends a call whose client keeps giving an answer that is refused, or whose
// question changes on every run. On 2026-07-28 the client drives the rounds, and can stop.
const mostRepeats = 10

// askSession puts the open questions to a 2025 client, one at a time. Asked counts them by key.
func (c *Catalog) askSession(ctx context.Context, r *Request, asked map[string]int) error {
	pending := r.round.Pending()
	for _, key := range slices.Sorted(maps.Keys(pending)) {
		if asked[key]++; asked[key] > mostRepeats {
			return fmt.Errorf("it was put %d times", mostRepeats)
		}
		ctx, cancel := context.WithTimeout(ctx, c.Signer.TTL)
		response, err := r.Ask(ctx, pending[key])
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("none came within %s", c.Signer.TTL)
		} else if err != nil {
			return err
		}
		r.round.Answer(key, response)
	}
	return nil
}

func (c *Catalog) unanswered(dst []byte, r *Request, err error) ([]byte, error) {
	return c.failure(dst, r, "no_answer", fmt.Sprintf("the %s asked a question and got no usable answer, so it stopped there: %.300s", r.Kind, err))
}

func (c *Catalog) cannotAsk(dst []byte, r *Request, capabilities []string) ([]byte, error) {
	message := fmt.Sprintf("the %s cannot go on without asking the client, which needs the %s capability", r.Kind, strings.Join(capabilities, " and "))
	if r.Modern {
		return dst, &Error{Code: codeMissingCapability, Message: message, Data: []byte(`{"requiredCapabilities":{"` + strings.Join(capabilities, `":{},"`) + `":{}}}`)}
	}
	return c.failure(dst, r, "cannot_ask", message+", and a session")
}
