package catalog

import (
	"context"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/internal/toolmap"
)

var errNotJSON = &Error{Code: CodeInternal, Message: "middleware changed the answer into something that cannot be sent"}

func (c *Catalog) prompt(dst []byte, r *Request, res *toolmap.Response) ([]byte, error) {
	messages, ok := jsonBody(res)
	if !ok {
		return dst, errNotJSON
	}
	dst = jsonx.AppendQuote(append(dst, `{"description":`...), r.item.Description)
	return c.finish(append(append(dst, `,"messages":`...), messages...), r, complete, nil), nil
}

// complete suggests values for an argument of a prompt or a template.
func (c *Catalog) complete(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	const most = 100 // by the protocol
	var values []string
	if r.item.Complete != nil {
		body, _, err := c.fetchJSON(ctx, r, r.item.Complete, r.Arguments)
		if err != nil {
			return dst, err
		}
		if jsonx.Unmarshal(body, &values) != nil {
			return dst, errNotJSON
		}
	}
	completion, _ := jsonx.Marshal(struct { // strings and numbers always encode
		Values  []string `json:"values"`
		Total   int      `json:"total"`
		HasMore bool     `json:"hasMore"`
	}{values[:min(most, len(values))], len(values), len(values) > most})
	return c.finish(append(append(dst, `{"completion":`...), completion...), r, complete, nil), nil
}
