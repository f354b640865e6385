package openapi

import (
	"net/http"
	"reflect"
	"slices"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/routing"
)

// addConditional adds the successes that conditional and range requests get.
func (e *endpoint) addConditional(all responses) {
	if e.servesRanges() && all["206"] == nil {
		all["206"] = &response{Description: "The part that Range asks for.", Content: all["200"].Content}
	}
	if e.revalidates() && all["304"] == nil {
		all["304"] = &response{Description: "The caller's copy is current."}
	}
}

func (e *endpoint) conditionRefusals() (all []refusal) {
	if e.revalidates() || slices.ContainsFunc(e.fields(shape.Header, shape.Query, shape.Member, shape.Form), isCondition) {
		all = append(all, refusal{http.StatusPreconditionFailed, "the resource is not in the state that the request's condition names"})
	}
	if e.servesRanges() {
		all = append(all, refusal{http.StatusRequestedRangeNotSatisfiable, "the range is outside the file"})
	}
	return all
}

func isCondition(f *shape.Field) bool {
	t := f.Shape.Value().Type
	return t == reflect.TypeFor[routing.IfMatch]() || t == reflect.TypeFor[routing.IfNoneMatch]()
}

func (e *endpoint) reads() bool {
	r := inner(e.Route)
	return r.Method == http.MethodGet && r.Status == http.StatusOK && r.Out != nil
}

func (e *endpoint) revalidates() bool {
	return e.servesRanges() || e.reads() && e.outcomes[0].hasETag()
}

func (e *endpoint) servesRanges() bool {
	out := inner(e.Route).Out
	return e.reads() && (out == reflect.TypeFor[routing.File]() || out == reflect.TypeFor[*routing.File]())
}

func (o outcome) hasETag() bool {
	if o.output == nil || o.event != nil || o.output.Value().Type.Kind() != reflect.Struct {
		return false
	}
	field, _ := o.output.Value().Type.FieldByName("ETag")
	return field.Type == reflect.TypeFor[routing.ETag]()
}
