package paging

import (
	"errors"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/kickgo/kickgo/kick/problem"
)

// PostgreSQL gives a placeholder the type of its column, which can be narrower than the field's.
// A caller's value that does not fit must not be the server's failure.

// placeholder names the nth argument. An integer can be compared with a column of any width,
// unless it is of a type whose methods may give it another form.
func placeholder(n int, value any) string {
	text := "$" + strconv.Itoa(n)
	if v := reflect.ValueOf(value); (v.CanInt() || v.CanUint()) && v.NumMethod() == 0 {
		return text + "::bigint"
	}
	return text
}

type databaseError interface {
	error
	SQLState() string
}

// parameter finds the placeholder in the context of an error, in any language.
var parameter = regexp.MustCompile(`^[^$\n]*\$(\d+)`)

// misfit returns a 422 if err says that an argument, past the developer's own, could not be
// read as its column's type, such as text that is no UUID. Otherwise it returns err.
func misfit(err error, own int) error {
	const dataException = "22"
	refusal, ok := errors.AsType[databaseError](err)
	v := reflect.Indirect(reflect.ValueOf(refusal))
	if !ok || !strings.HasPrefix(refusal.SQLState(), dataException) || v.Kind() != reflect.Struct {
		return err
	}
	if found := parameter.FindStringSubmatch(v.FieldByName("Where").String()); found != nil { // a field, so that no driver is linked
		if n, _ := strconv.Atoi(found[1]); n > own {
			p := problem.New(http.StatusUnprocessableEntity, "a filter or the cursor has a value of the wrong form")
			p.Cause = err
			return p
		}
	}
	return err
}
