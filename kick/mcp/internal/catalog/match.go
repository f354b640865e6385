package catalog

import (
	"github.com/yosida95/uritemplate/v3"

	"github.com/kickgo/kickgo/internal/jsonx"
)

// MaxURI is the longest URI that can name a resource.
const MaxURI = 8 << 10

// match finds the template for the URI in r, and makes its variables r's arguments.
func (c *Catalog) match(s *snapshot, r *Request) *Item {
	if len(r.Name) > MaxURI {
		return nil
	}
	for _, item := range s.templates {
		values := item.Template.Match(r.Name)
		if values == nil || !c.visible(item, &r.Caller, "") {
			continue
		}
		if !c.visible(item, &r.Caller, r.Name) {
			return nil // a wider template must not serve what this one was to hide
		}
		arguments := map[string]any{}
		for name, value := range values {
			if arguments[name] = value.String(); value.T != uritemplate.ValueTypeString {
				arguments[name] = value.List()
			}
		}
		r.Arguments, _ = jsonx.Marshal(arguments) // strings always encode
		return item
	}
	return nil
}
