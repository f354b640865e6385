package toolmap

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/kickgo/kickgo/internal/shape"
	"github.com/kickgo/kickgo/kick/problem"
)

// rename has a 422 speak of the arguments that the caller used.
func (a *Action) rename(res *Response) {
	p, ok := problem.From(res.Failure)
	if !ok || len(p.Errors) == 0 {
		return
	}
	renamed := *p
	renamed.Status, renamed.Title = res.Status, cmp.Or(p.Title, http.StatusText(res.Status))
	renamed.Errors = make([]problem.FieldError, len(p.Errors))
	for i, fault := range p.Errors {
		renamed.Errors[i] = problem.FieldError{Field: a.argumentFor(fault.Field), Message: fault.Message}
	}
	if rest, ours := strings.CutPrefix(p.Detail, problem.Invalid(p.Errors...).Detail); ours { // a handler's own words stay
		renamed.Detail = problem.Invalid(renamed.Errors...).Detail + rest
	}
	res.refuse(&renamed)
}

// argumentFor translates the name of a field at fault. A fault does not say where its field
// came from, so if a path parameter and a body member share that name, both are offered.
func (a *Action) argumentFor(field string) string {
	var names []string
	var body *Argument
	longest := 0
	for _, arg := range a.Arguments {
		rest, ok := strings.CutPrefix(field, arg.Wire)
		if ok && (rest == "" || rest[0] == '.' || rest[0] == '[') && len(arg.Wire) >= longest {
			if len(arg.Wire) > longest {
				names, longest = nil, len(arg.Wire)
			}
			names = append(names, arg.Name+rest)
		}
		if arg.Source == shape.Body {
			body = arg
		}
	}
	switch {
	case names != nil:
		return strings.Join(names, " or ")
	case body == nil:
		return field
	case strings.HasPrefix(field, "["):
		return body.Name + field
	}
	return body.Name + "." + field
}
