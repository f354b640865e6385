package catalog

import (
	"bytes"
	"context"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// list answers on one page, since several clients read only the first.
func (c *Catalog) list(ctx context.Context, r *Request, dst []byte) ([]byte, error) {
	if r.Cursor != "" {
		return dst, &Error{Code: CodeInvalidParams, Message: "invalid cursor: the list has only one page"}
	}
	s := c.current()
	l := s.lists[r.Method]
	dst = append(append(append(append(dst, `{"`...), l.member...), `":[`...), l.joined...)
	if l.joined == nil {
		for _, item := range l.items {
			if c.visible(item, &r.Caller, "") {
				dst = append(append(dst, item.Listing...), ',')
			}
		}
	}
	cache := c.Cache
	if r.Method == ListResources {
		for _, template := range s.lists[ListTemplates].items {
			cache.Public = cache.Public && template.List == nil // its entries are this caller's
			var err error
			if dst, err = c.listInstances(ctx, r, template, dst); err != nil {
				return dst, err
			}
		}
	}
	return c.finish(append(bytes.TrimSuffix(dst, []byte(",")), ']'), r, complete, &cache), nil
}

// listInstances appends the resources that a template lists for this caller. They are data,
// so a caller who could not read them is not shown them.
func (c *Catalog) listInstances(ctx context.Context, r *Request, template *Item, dst []byte) ([]byte, error) {
	if template.List == nil || !r.Principal.HasScopes(template.Scopes...) || !c.visible(template, &r.Caller, "") {
		return dst, nil
	}
	r.Kind = Resource
	body, status, err := c.fetchJSON(ctx, r, template.List, nil)
	var entries []jsonx.Raw
	switch {
	case status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusNotFound:
	case err != nil:
		return dst, err
	case jsonx.Unmarshal(body, &entries) != nil:
		return dst, errNotJSON
	}
	for _, entry := range entries {
		var listed struct {
			URI string `json:"uri"`
		}
		if template.Visible == nil || jsonx.Unmarshal(entry, &listed) == nil && c.visible(template, &r.Caller, listed.URI) {
			dst = append(append(dst, entry...), ',')
		}
	}
	return dst, nil
}
