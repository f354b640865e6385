package openapi

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/internal/input"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/schema"
	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/problem"
)

type (
	responses map[string]*response // by status
	response  struct {
		Description string            `json:"description"`
		Headers     map[string]header `json:"headers,omitempty"`
		Content     map[string]media  `json:"content,omitempty"`
	}
	header struct {
		Required bool           `json:"required,omitempty"`
		Schema   *schema.Schema `json:"schema"`
	}
)

func (e *endpoint) responses(types *components, secured bool) responses {
	all := responses{"default": failure(types, http.StatusInternalServerError, "Any other problem.")}
	for _, r := range slices.Concat(e.inputRefusals(), e.conditionRefusals(), e.guardRefusals(secured), e.AllMeta[refusal]()) {
		key := strconv.Itoa(r.status)
		var s schema.Schema
		if all[key] != nil {
			s.Description = all[key].Description
		}
		schema.Describe(&s, cmp.Or(r.when, statusText(r.status)))
		all[key] = failure(types, r.status, s.Description)
	}
	for i, o := range e.outcomes {
		answer := &response{Description: cmp.Or(o.description, statusText(o.status)), Content: e.content(types, o)}
		if o.reply == pipeline.ReplyRedirect {
			answer.Headers = map[string]header{"Location": {Required: true, Schema: &schema.Schema{Type: "string", Format: "uri-reference"}}}
		}
		if o.hasETag() {
			answer.Headers = map[string]header{"ETag": {Schema: &schema.Schema{Type: "string"}}}
		}
		if body, ok := answer.Content[input.JSONType]; ok && i == 0 {
			answer.Content[input.JSONType] = media{Schema: body.Schema, Examples: e.results}
		}
		key := strconv.Itoa(o.status)
		if shared := all[key]; shared != nil && answer.Content != nil { // the handler's own body, or Kick's problem
			answer.Content[problem.ContentType] = shared.Content[problem.ContentType]
		}
		all[key] = answer
	}
	e.addConditional(all)
	return all
}

// failure has an example, without which tools make one up that has every member and status 0.
func failure(types *components, status int, description string) *response {
	sample := map[string]any{"title": statusText(status), "status": status}
	return &response{Description: description, Content: map[string]media{problem.ContentType: {Schema: types.problem(), Example: sample}}}
}

func (e *endpoint) content(types *components, o outcome) map[string]media {
	fallback := "*/*"
	switch {
	case o.reply == pipeline.ReplyNone, o.reply == pipeline.ReplyRedirect, o.status == http.StatusNoContent, o.status == http.StatusNotModified:
		return nil
	case o.reply == pipeline.ReplyJSON:
		return map[string]media{input.JSONType: {Schema: types.writer(output).Value(o.output, nil)}}
	case o.event != nil:
		return map[string]media{"text/event-stream": {Schema: &schema.Schema{Type: "string"}, Item: eventSchema(types, o)}}
	case o.reply == pipeline.ReplyText:
		fallback = "text/plain"
	case o.out == reflect.TypeFor[[]byte]():
		fallback = bytesType
	}
	declared, _ := e.Meta[produces]()
	if len(declared) == 0 {
		declared = produces{fallback}
	}
	content := map[string]media{}
	for _, name := range declared {
		switch {
		case input.IsJSON(name), o.reply == pipeline.ReplyUnknown && name == "*/*":
			content[name] = media{} // it could be any value
		case o.reply == pipeline.ReplyText, strings.HasPrefix(name, "text/"):
			content[name] = media{Schema: &schema.Schema{Type: "string"}}
		default:
			content[name] = media{Schema: binary()}
		}
	}
	return content
}

func eventSchema(types *components, o outcome) *schema.Schema {
	w, data := types.writer(output), &schema.Schema{Type: "string"}
	if o.event != reflect.TypeFor[string]() {
		data.ContentMediaType, data.ContentSchema = input.JSONType, w.Value(o.output, nil)
	}
	s := w.Object()
	schema.Add(s, "id", &schema.Schema{Type: "string"}, false)
	schema.Add(s, "event", &schema.Schema{Type: "string"}, false)
	schema.Add(s, "data", data, true)
	return s
}

// inputRefusals are the problems that binding can give. A raw handler does its own.
func (e *endpoint) inputRefusals() (all []refusal) {
	r := inner(e.Route)
	if r.Plan == nil {
		return nil
	}
	if r.Plan.Encoding != input.NoBody || len(e.fields(shape.Query)) > 0 {
		all = append(all, refusal{http.StatusBadRequest, "the request is not well formed"})
	}
	if r.Plan.Encoding != input.NoBody {
		all = append(all, refusal{http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is too large: its limit is %d bytes", r.BodyLimit)})
	}
	if r.Plan.Encoding != input.NoBody && r.Plan.Encoding != input.Raw {
		all = append(all, refusal{http.StatusUnsupportedMediaType, "the body has the wrong media type"})
	}
	if len(r.Plan.Shape.Fields) > 0 {
		all = append(all, refusal{http.StatusUnprocessableEntity, "the input breaks its rules; errors lists each fault"})
	}
	return all
}

func (e *endpoint) guardRefusals(secured bool) (all []refusal) {
	if secured {
		all = append(all, refusal{http.StatusUnauthorized, "the credential is missing or not valid"})
	}
	if scopes := auth.ScopesOf(e.Route); len(scopes) > 0 {
		all = append(all, refusal{http.StatusForbidden, "the caller lacks one of the scopes " + strings.Join(scopes, ", ")})
	}
	return all
}
