package toolmap

import (
	"encoding/json"

	"github.com/kickgo/kickgo/internal/schema"
)

// MirrorKeyword is how a schema asks clients to repeat an argument in a header.
const MirrorKeyword = "x-mcp-header"

// derive writes the input schema from the route's own input.
func (a *Action) derive() (err error) {
	w := &schema.Writer{Open: a.leftover || a.Route.Plan.Open}
	root := w.Object()
	for _, arg := range a.Arguments {
		schema.Add(root, arg.Name, arg.schema(w), arg.Required)
	}
	if len(a.clearable) > 0 {
		names := &schema.Schema{Type: "string"}
		for _, name := range a.clearable {
			names.Enum = append(names.Enum, name)
		}
		schema.Add(root, clearName, &schema.Schema{Type: "array", Items: names,
			Description: "The fields to set to null. A field that is left out, or sent as null, stays as it is."}, false)
	}
	a.InputSchema, err = json.Marshal(root)
	return err
}

func (arg *Argument) schema(w *schema.Writer) *schema.Schema {
	s := &schema.Schema{Type: "string"}
	if arg.Field == nil {
		return s
	}
	s = w.Field(arg.Field)
	if header := arg.Field.Tag.Get("mcpheader"); header != "" {
		s.Extra = map[string]any{MirrorKeyword: header}
	}
	return s
}
