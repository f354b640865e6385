package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/yosida95/uritemplate/v3"

	"github.com/kickgo/kickgo/internal/jsonx"
)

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
		values = c.withoutHidden(r, values)
	}
	completion, _ := jsonx.Marshal(struct { // strings and numbers always encode
		Values  []string `json:"values"`
		Total   int      `json:"total"`
		HasMore bool     `json:"hasMore"`
	}{values[:min(most, len(values))], len(values), len(values) > most})
	return c.finish(append(append(dst, `{"completion":`...), completion...), r, complete, nil), nil
}

// withoutHidden drops the values that would complete the URI of a resource that the filter hides.
func (c *Catalog) withoutHidden(r *Request, suggestions []string) []string {
	var typed struct {
		Argument  string            `json:"argument"`
		Arguments map[string]string `json:"arguments"`
	}
	if r.item.Template == nil || r.item.Visible == nil || jsonx.Unmarshal(r.Arguments, &typed) != nil {
		return suggestions
	}
	if !slices.Contains(r.item.Template.Varnames(), typed.Argument) {
		return nil // a completer of one variable need not look at the name, and no URI would have its values
	}
	values := uritemplate.Values{}
	for name, value := range typed.Arguments {
		values[name] = uritemplate.String(value)
	}
	beforeQuery, _, _ := strings.Cut(r.item.Key, "{?")
	if needed, err := uritemplate.New(beforeQuery); err == nil {
		for _, name := range needed.Varnames() {
			if name != typed.Argument && typed.Arguments[name] == "" {
				return suggestions // there is no URI yet to ask the filter about
			}
		}
	}
	return slices.DeleteFunc(suggestions, func(suggestion string) bool {
		values[typed.Argument] = uritemplate.String(suggestion)
		return !c.visible(r.item, &r.Caller, expand(r.item.Key, values))
	})
}
